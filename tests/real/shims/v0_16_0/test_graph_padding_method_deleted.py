from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("graph-padding-method-deleted", plugin="0.14.0rc1", vllm="0.16.0", fails_with="pad_for_cudagraph")
def test_the_plugins_runner_pads_a_batch_to_the_next_graph():
    assert small_parts.padded_sizes() == [16, 4]
