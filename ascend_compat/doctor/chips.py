"""Which Ascend chip a machine has, and which the plugin was built for."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ascend_compat.doctor.record import load_record
from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import read_text

PCI = Path("/sys/bus/pci/devices")
WHEEL = "A2"  # what the plugin's wheels on the package index are built for
_NAMES = {"A3": r"a3|910_?93|910c", "A2": r"a2|910b", "310P": r"310p|300i|200i", "A5": r"a5|950|910_95"}
_HUAWEI, _DEVICES = "0x19e5", {"0xd802": "A2", "0xd803": "A3", "0xd500": "310P"}


def named_in(text: str) -> str | None:
    """In any spelling: `Atlas 800I A2`, `Ascend910B3`, `ascend910_9391`."""
    return next((chip for chip, names in _NAMES.items() if re.search(names, text, re.IGNORECASE)), None)


def chosen(text: str) -> str:
    if chip := named_in(text):
        return chip
    raise CompatError(
        f"there is no chip {text!r}. Choose from {', '.join(sorted(_NAMES))}, or give a SOC_VERSION."
    )


def of_machine() -> str | None:
    """An image sets SOC_VERSION to what it was built for, so the cards themselves come first."""
    cards = (file.parent for file in PCI.glob("*/vendor") if read_text(file).strip() == _HUAWEI)
    found = (_DEVICES.get(read_text(card / "device").strip()) for card in cards)
    return next(filter(None, found), None) or named_in(os.environ.get("SOC_VERSION", ""))


def of_build(plugin: Path) -> str | None:
    found = re.search(r"__(?:device_type|soc_version)__ *=(.*)", read_text(plugin / "_build_info.py"))
    return named_in(found[1]) if found else None


def soc_of(chip: str | None) -> str | None:
    """The SOC_VERSION that the newest plugin builds this chip with."""
    return load_record().newest_plugin.chips.get(chip or "", {}).get("soc")
