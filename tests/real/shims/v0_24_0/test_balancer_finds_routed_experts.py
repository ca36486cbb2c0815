from tests.real import pair
from tests.real.harness import feature_proves, proves


@proves(
    "balancer-finds-routed-experts",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="WorkerProc initialization failed",
)
def test_redundant_experts_are_given_room_and_their_weights():
    import os

    os.environ["DYNAMIC_EPLB"] = "true"
    balancer = {"eplb_config": {"dynamic_eplb": True, "num_redundant_experts": 2}}
    options = {"tensor_parallel_size": 2, "enable_expert_parallel": True, "additional_config": balancer}
    config = pair.engine_config("qwen3-moe", **options)
    from vllm.v1.executor import Executor

    def experts(worker):
        runner = worker.get_model().model.layers[0].mlp.experts
        assert runner.moe_config.num_experts == 10  # what all-to-all counts with
        weights = runner.routed_experts.w2_weight
        return {
            expert: float(weights[slot].sum()) for expert, slot in enumerate(runner._expert_map) if slot >= 0
        }

    first, second = Executor.get_class(config)(config).collective_rpc(experts)
    assert len(first) == len(second) == 5 and len(first | second) == 8
    assert all(first[expert] == second[expert] != 0 for expert in first.keys() & second.keys())


test_eplb = feature_proves(
    "balancer-finds-routed-experts", "eplb", plugin="0.23.0", vllm="0.24.0", fails_with="no attribute"
)
