from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-dummy-state-slots-ahead", plugin="0.28.0rc1", vllm="0.29.0", fails_with="valid_dummy_state_slots")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
