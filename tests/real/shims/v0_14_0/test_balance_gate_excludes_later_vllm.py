import os
import sys

from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.refusal import unless_refused

PATCH = "vllm_ascend.patch.platform.patch_balance_schedule"


def two_balanced_replicas():
    # With SHM_BARRIER off, the plugin leaves the engine's entry point alone, and replicas can be allowed.
    os.environ.update(
        VLLM_ASCEND_BALANCE_SCHEDULING="1", SHM_BARRIER="false", ASCEND_COMPAT_ALLOW="data-parallel,unproved"
    )
    return pair.engine_config("qwen3-moe", data_parallel_size=2)


@on_pair(plugin="0.13.0", vllm="0.13.0")
@proves("balance-gate-excludes-later-vllm", plugin="0.13.0", vllm="0.14.1", fails_with="is ignored")
def test_the_balance_scheduler_is_loaded_or_refused():
    if unless_refused("balance-scheduler+data-parallel", two_balanced_replicas):
        assert PATCH in sys.modules, "the variable is ignored"
