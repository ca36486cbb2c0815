import pytest

from tests.real.harness import proves
from tests.real.shims import engine_parts
from tests.real.shims.engine_parts import HYBRID


@proves(
    "shared-prefix-on-request",
    plugin="0.25.1rc1",
    vllm="0.26.0",
    fails_with="_mamba_block_aligned_split.. takes",
)
def test_a_mamba_prompt_is_scheduled_and_balancing_is_refused():
    from ascend_compat import UnsupportedError

    assert engine_parts.scheduler(**HYBRID).schedule().num_scheduled_tokens == {"a": 10}

    balanced = engine_parts.scheduler("vllm_ascend.patch.platform.patch_balance_schedule.BalanceScheduler")
    balanced._balance_enabled = True
    with pytest.raises(UnsupportedError, match="Balance scheduling"):
        balanced.schedule(False)
