from tests.real.harness import proves
from tests.real.shims.v2_fallback import assert_refused_or_right_after_preemption


@proves("worker-still-falls-back-to-v1", plugin="0.24.0rc1", vllm="0.24.0", fails_with="wrong output")
def test_the_variable_is_refused():
    assert_refused_or_right_after_preemption()
