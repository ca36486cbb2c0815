from tests.real.harness import proves
from tests.real.shims.engine_parts import (
    assert_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight,
)


@proves(
    "skipped-blocks-told-prompt-length",
    plugin="0.23.0",
    vllm="0.25.1",
    fails_with="takes 3 positional arguments but 4",
)
def test_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight():
    assert_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight()
