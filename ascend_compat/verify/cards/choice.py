"""Which scenarios a machine's cards can run."""

from __future__ import annotations

import re

from ascend_compat.resolve.features import BASIC, feature
from ascend_compat.resolve.results import Record
from ascend_compat.verify.inside.peers import rank_count
from ascend_compat.verify.machine import Machine

_OWN_COMMAND = "Check your own command instead: verify --device npu -- vllm serve MODEL FLAGS"
#: These need a second engine or service beside the first, which only the stand-in can put on one card.
_WITH_A_PARTNER = ("kv-pool", "kv-transfer-engines", "model-loaders", "ray", "weight-transfer")
_OF_THE_STAND_IN = re.compile(r"torch_npu\\\.(ops|compilers|xlite)")
#: The plugin has the code of an A2 for these on every chip.
_ON_ANY_CHIP = (BASIC, "sampled", "serve")


def why_skipped(id: str, machine: Machine, natively: Record | None = None) -> str | None:
    """Return why this scenario cannot run here, or None if it can. `natively` is the native pair's record."""
    wanted = feature(id)
    ranks, cards = rank_count(wanted.engine), len(machine.with_room(machine.small_share))
    if machine.chip not in wanted.chips and id not in _ON_ANY_CHIP:
        return f"its scenario is for the {' and the '.join(wanted.chips)}, and this is an {machine.chip}"
    if id in _WITH_A_PARTNER:
        return "its scenario needs a second engine or service, which only the CPU stand-in provides"
    has_simulated_replicas = wanted.launcher == "script" and wanted.engine.get("data_parallel_size", 1) > 1
    if has_simulated_replicas or any(map(_OF_THE_STAND_IN.match, wanted.evidence)):
        return f"only the CPU stand-in can run or observe its scenario. {_OWN_COMMAND}"
    if natively and natively.result != "same":
        return "it does not pass on the plugin's native pair. To run it regardless, name it with --scenario"
    if ranks > max(cards, 1):  # with no free card at all, the launch says so
        return f"it needs {ranks} cards with free memory, and this machine has {cards}"
    return None
