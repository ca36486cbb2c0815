import pytest

from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves(
    "schedule-throttles-prefills",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="takes 1 positional argument but 2",
)
def test_the_recompute_scheduler_schedules_unless_told_to_throttle():
    from ascend_compat import UnsupportedError

    made = engine_parts.scheduler()
    assert made.schedule(False).num_scheduled_tokens == {"a": 10}
    with pytest.raises(UnsupportedError, match="--prefill-schedule-interval"):
        made.schedule(True)
