"""Which chip an install of the plugin was built for."""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from ascend_compat.declare.subjects import WHEEL_CHIP
from ascend_compat.resolve.locate import read_text

SPELLINGS = {
    "A3": r"a3|910_?93|910c",
    "A2": r"a2|910b",
    "310P": r"310p|300i|200i",
    "A5": r"a5|950|910_95",
    "A6": r"a6|960",
}
_assumed: ContextVar[str | None] = ContextVar("chip", default=None)


def named_in(text: str) -> str | None:
    """In any spelling: `Atlas 800I A2`, `Ascend910B3`, `ascend910_9391`."""
    return next((chip for chip, names in SPELLINGS.items() if re.search(names, text, re.IGNORECASE)), None)


def of_build(plugin: Path) -> str | None:
    """Return the chip that the plugin's build wrote into `_build_info.py`, if there is such a file."""
    found = re.search(r"__(?:device_type|soc_version)__ *=(.*)", read_text(plugin / "_build_info.py"))
    return named_in(found[1]) if found else None


@contextlib.contextmanager
def assuming(chip: str | None) -> Iterator[None]:
    """Make `in_process` return this chip for a while, so that `doctor` can ask about another machine."""
    token = _assumed.set(chip)
    try:
        yield
    finally:
        _assumed.reset(token)


def in_process() -> str | None:
    """Return the chip that the plugin has read from `_build_info`, if it has done so in this process."""
    built = getattr(sys.modules.get("vllm_ascend._build_info"), "__dict__", {})
    return _assumed.get() or named_in(built.get("__device_type__") or built.get("__soc_version__", ""))


def of_launch(plugin: Path | None) -> str:
    """Return the chip whose code the plugin runs in this process."""
    # The stand-in has the module, but no file.
    return in_process() or (plugin and of_build(plugin)) or WHEEL_CHIP
