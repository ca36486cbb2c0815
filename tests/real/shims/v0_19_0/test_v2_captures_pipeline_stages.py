from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves(
    "v2-captures-pipeline-stages",
    plugin="0.18.0",
    vllm="0.19.1",
    fails_with=r"capture\(\) got multiple values",
)
def test_the_v2_runner_is_refused():
    import torch

    with v2_parts.refused(), pair.one_rank() as config:
        from vllm_ascend.worker.v2.model_runner import NPUModelRunner

        runner = NPUModelRunner(config, torch.device("cpu"))
        # Loading a model and making its cache meet other breaks first.
        runner.model = runner.model_state = runner.block_tables = None
        runner.attn_groups = runner.kv_cache_config = None
        runner.cudagraph_manager.needs_capture = lambda: True
        torch.cuda.mem_get_info = torch.npu.mem_get_info
        runner.capture_model()
