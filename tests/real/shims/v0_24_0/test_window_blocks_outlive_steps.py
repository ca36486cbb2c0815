from tests.real.harness import feature_proves, proves
from tests.real.shims.engine_parts import (
    assert_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight,
)


@proves(
    "window-blocks-outlive-steps",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="a block that a step in flight reads was freed",
)
def test_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight():
    assert_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight()


test_recompute_scheduler = feature_proves(
    "window-blocks-outlive-steps",
    "recompute-scheduler",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="num_in_flight_tokens",
)
