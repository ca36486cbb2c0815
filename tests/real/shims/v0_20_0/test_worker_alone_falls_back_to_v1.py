import os

from tests.real.harness import on_pair, proves
from tests.real.shims import v2_fallback


@proves("worker-alone-falls-back-to-v1", plugin="0.23.0", vllm="0.23.0", fails_with="wrong output")
def test_the_variable_is_refused():
    v2_fallback.assert_refused_or_right_after_preemption()


@proves("worker-alone-falls-back-to-v1", plugin="0.20.2rc1", vllm="0.20.2", fails_with="wrong output")
def test_it_is_refused_where_the_scheduler_reads_it_directly():
    v2_fallback.assert_refused_or_right_after_preemption()


@on_pair(plugin="0.22.1rc1", vllm="0.22.1")
def test_a_launch_without_the_variable_goes_on_and_is_right():
    del os.environ["ASCEND_COMPAT_ALLOW"]
    v2_fallback.assert_right_after_preemption(v2_fallback.small_engine())
