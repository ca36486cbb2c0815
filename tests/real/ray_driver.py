"""A job for test_ray.py: starts a cluster of unequal nodes, and asks for one of vLLM's workers on it."""

from ascend_compat import CompatError
from ascend_compat.verify.inside import cluster
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.network import isolate


def refusal(nodes):
    for ip, (python, variables) in nodes.items():
        cluster.start_node(ip, python, **variables)
    cluster.join()
    import ray
    from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy
    from vllm.v1.executor.ray_utils import RayWorkerWrapper

    ray.init()
    group = ray.util.placement_group([{"NPU": 1}] * len(nodes))
    placed = ray.remote(num_cpus=0, scheduling_strategy=PlacementGroupSchedulingStrategy(group, 0))

    class NotVllms:
        def answer(self):
            return 42

    assert ray.get(placed(NotVllms).remote().answer.remote()) == 42
    try:
        placed(RayWorkerWrapper).remote(rpc_rank=0)
    except CompatError as error:
        return str(error)
    return "accepted"


if __name__ == "__main__":
    isolate()
    main(refusal)
