from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-input-batch-padding", plugin="0.23.0", vllm="0.25.1", fails_with="is_padding")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
