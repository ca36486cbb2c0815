"""Which Ascend chip a machine has."""

from __future__ import annotations

import os
from pathlib import Path

from ascend_compat.doctor.record import load_record
from ascend_compat.errors import CompatError
from ascend_compat.resolve.chips import SPELLINGS, named_in
from ascend_compat.resolve.locate import read_text

PCI = Path("/sys/bus/pci/devices")
_HUAWEI, _DEVICES = "0x19e5", {"0xd802": "A2", "0xd803": "A3", "0xd500": "310P"}


def chosen(text: str) -> str:
    if chip := named_in(text):
        return chip
    raise CompatError(
        f"there is no chip {text!r}. Choose from {', '.join(sorted(SPELLINGS))}, or give a SOC_VERSION."
    )


def of_machine() -> str | None:
    """An image sets SOC_VERSION to what it was built for, so the cards themselves come first."""
    cards = (file.parent for file in PCI.glob("*/vendor") if read_text(file).strip() == _HUAWEI)
    found = (_DEVICES.get(read_text(card / "device").strip()) for card in cards)
    return next(filter(None, found), None) or named_in(os.environ.get("SOC_VERSION", ""))


def soc_of(chip: str | None) -> str | None:
    """The SOC_VERSION that the newest plugin builds this chip with."""
    return load_record().newest_plugin.chips.get(chip or "", {}).get("soc")
