from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-model-state-split-out", plugin="0.16.0rc1", vllm="0.17.0", fails_with="EagleSpeculator")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
