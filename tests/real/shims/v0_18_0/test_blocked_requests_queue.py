import pytest

from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("blocked-requests-queue", plugin="0.17.0rc1", vllm="0.18.0", fails_with="DID NOT RAISE")
def test_the_copied_schedulers_are_refused():
    from ascend_compat import UnsupportedError

    for name in ("recompute_scheduler:RecomputeScheduler", "scheduler_dynamic_batch:SchedulerDynamicBatch"):
        with pytest.raises(UnsupportedError, match="blocked-requests-queue"):
            parts.scheduler(f"vllm_ascend.core.{name}")
