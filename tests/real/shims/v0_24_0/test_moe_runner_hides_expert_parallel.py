from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.moe_parts import TWO_RANKS


def refusal(worker):
    from vllm_ascend.lora.fused_moe import AscendFusedMoEWithLoRA

    try:
        AscendFusedMoEWithLoRA(worker.get_model().model.layers[0].mlp.experts)
    except AssertionError as error:
        return str(error)
    return "accepted"


@proves("moe-runner-hides-expert-parallel", plugin="0.23.0.post1", vllm="0.24.0", fails_with="accepted")
def test_the_plugin_refuses_lora_on_experts_that_are_shared_out():
    from vllm.v1.executor import Executor

    config = pair.engine_config("qwen3-moe", **TWO_RANKS)
    first, _ = Executor.get_class(config)(config).collective_rpc(refusal)
    assert "does not support expert parallelism" in first, first
