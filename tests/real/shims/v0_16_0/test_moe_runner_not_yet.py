from tests.real.harness import proves
from tests.real.shims.moe_layer_parts import assert_the_plugins_experts_compute_the_models_tokens


@proves("moe-runner-not-yet", plugin="0.15.0rc1", vllm="0.16.0", fails_with=r"fused_moe\.runner")
def test_the_plugins_experts_compute_the_models_tokens():
    assert_the_plugins_experts_compute_the_models_tokens()
