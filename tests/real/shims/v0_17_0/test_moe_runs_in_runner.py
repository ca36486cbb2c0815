from tests.real.harness import proves
from tests.real.shims.moe_layer_parts import assert_the_plugins_experts_compute_the_models_tokens


@proves("moe-runs-in-runner", plugin="0.14.0rc1", vllm="0.17.0", fails_with="^AssertionError")
def test_the_plugins_experts_compute_the_models_tokens():
    assert_the_plugins_experts_compute_the_models_tokens()
