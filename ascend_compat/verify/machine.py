"""The cards of this machine, for `verify --device npu`."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.resolve import cann
from ascend_compat.verify.inside.cards.survey import VISIBLE

GIB = 1 << 30
#: The numbers that torch-npu gives the chips, as the plugin sorts them.
_CHIPS = {"310P": range(200, 206), "A2": range(220, 226), "A3": range(250, 257), "A5": [260], "A6": [270]}
_TIMEOUT = 300


@dataclass(frozen=True)
class Card:
    number: str
    free: int
    total: int
    """This and `free`: bytes of memory."""


@dataclass(frozen=True)
class Machine:
    chip: str
    cards: Sequence[Card]
    """Those that this shell can see. Each half of an A3's card counts as one."""
    versions: Mapping[str, str]
    """Of CANN, torch, torch-npu, transformers and triton-ascend, where they are known."""

    @property
    def small_share(self) -> int:
        """What a tiny model's engine may take of each card. Most of it is for CANN's and HCCL's buffers."""
        return min(6 * GIB, self.cards[0].total // 4)

    def with_room(self, memory: int) -> list[Card]:
        return [card for card in self.cards if card.free >= memory]

    def share(self, ranks: int, memory: int) -> dict[str, object]:
        """Return the settings with which an engine takes only this much of each of the emptiest cards."""
        chosen = sorted(self.with_room(memory), key=lambda card: -(card.free // GIB))[:ranks]
        if len(chosen) < ranks:
            raise CompatError(
                f"this needs {ranks} card{'s' * (ranks > 1)} with {memory / GIB:.3g} GiB free, and "
                f"this machine has {len(chosen)}. Stop what is using them, or choose others with {VISIBLE}."
            )
        return {
            VISIBLE: ",".join(
                card.number for card in self.cards if card in chosen
            ),  # CANN wants them in order
            "gpu_memory_utilization": round(memory / chosen[0].total, 4),
        }

    def __str__(self) -> str:
        return (
            f"{self.chip} cards, {', '.join(f'{name} {version}' for name, version in self.versions.items())}"
        )


def this_machine(variables: Mapping[str, str], folder: Path) -> Machine:
    """torch-npu is asked in a process of its own, which gives its memory back when it ends."""
    command = [sys.executable, "-m", "ascend_compat.verify.inside.cards.survey"]
    advice = "Run `npu-smi info` and `ascend-compat doctor`."
    try:
        done = subprocess.run(
            command, env=variables, cwd=folder, capture_output=True, errors="replace", timeout=_TIMEOUT
        )
    except subprocess.TimeoutExpired:
        raise CompatError(f"the cards did not answer within {_TIMEOUT} s. {advice}") from None
    answers = [line for line in done.stdout.splitlines() if line.startswith('{"soc"')]
    if not answers:
        errors = [line for line in done.stderr.splitlines() if "Error" in line]
        raise CompatError(f"torch-npu cannot reach the cards: {''.join(errors[-1:]).rstrip('.')}. {advice}")
    found = json.loads(answers[0])
    if not found["numbers"]:
        raise CompatError(f"torch-npu sees no card. In a container, pass the devices in. {advice}")
    chip = next((name for name, numbers in _CHIPS.items() if found["soc"] in numbers), None)
    if not chip:
        raise CompatError(f"no vllm-ascend supports this chip, whose SoC version is {found['soc']}.")
    cards = [Card(number, *memory) for number, memory in zip(found["numbers"], found["memory"], strict=True)]
    toolkit = {"CANN": version} if (version := cann.version()) else {}
    return Machine(chip, cards, toolkit | found["versions"])
