from tests.real import pair
from tests.real.harness import proves


@proves("runner-asks-fault-tolerance", plugin="0.23.0", vllm="0.25.1", fails_with="AssertionError")
def test_a_data_parallel_moe_runner_does_not_watch_for_faults():
    import torch

    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        config.parallel_config.data_parallel_size = 2
        assert NPUModelRunner(config, torch.device("cpu")).check_ep_fault is False
