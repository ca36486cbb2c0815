"""The chips that the stand-in can play, and the one that it plays in this process."""

from __future__ import annotations

import os
import sys
from typing import NamedTuple

from .surface import refuse


class Chip(NamedTuple):
    name: str
    """The value of `--chip`."""
    soc: str
    """The name that CANN gives it. In other letter case, this is the SOC_VERSION that builds the plugin."""
    soc_number: int
    """What `torch_npu.npu.get_soc_version` returns."""
    devices: int
    """How many devices one server has. Each of an A3's eight cards holds two."""
    device_types: tuple[str, ...]
    """The names that releases of the plugin have for it in `AscendDeviceType`."""
    triton: bool = True
    """Whether triton-ascend can compile for it. Where it cannot, the plugin's guide removes Triton."""


CHIPS = {
    chip.name: chip
    for chip in (
        Chip("A2", "Ascend910B1", 220, 8, ("A2", "_910B")),
        Chip("A3", "Ascend910_9391", 250, 16, ("A3", "_910_93")),
        Chip("A5", "Ascend950DT_9582", 260, 8, ("A5", "_910_95")),
        Chip("310P", "Ascend310P3", 202, 8, ("_310P",), triton=False),
    )
}


def _chosen() -> Chip:
    name = os.environ.get("_ASCEND_COMPAT_CHIP") or "A2"
    if name not in CHIPS:
        refuse(f"a chip named {name!r}. Set _ASCEND_COMPAT_CHIP to one of {', '.join(CHIPS)}")
    return CHIPS[name]


CHIP = _chosen()
if not CHIP.triton:  # torch's compiler remembers whether it found Triton, so this cannot wait for `install`
    sys.modules["triton"] = None  # type: ignore[assignment]
