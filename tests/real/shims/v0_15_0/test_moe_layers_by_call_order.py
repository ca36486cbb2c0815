from tests.real.harness import proves
from tests.real.shims.moe_layer_parts import assert_a_draft_step_runs_the_moe_layer_that_it_calls


@proves("moe-layers-by-call-order", plugin="0.14.0rc1", vllm="0.15.0", fails_with="wrong layer")
def test_a_draft_step_runs_the_moe_layer_that_it_calls():
    assert_a_draft_step_runs_the_moe_layer_that_it_calls()
