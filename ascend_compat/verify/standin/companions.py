"""What else an Ascend install provides: CANN's packages, and what building the plugin adds."""

from __future__ import annotations

import importlib.metadata
import sys
from pathlib import Path

from . import compilers, pools
from .chips import CHIP
from .surface import importable, module, refuse


def _plugin_source(file: str) -> str:
    """Return the text of one of the plugin's files, or an empty text if this release lacks it."""
    found = (Path(folder, "vllm_ascend", file) for folder in sys.path)
    return next((each.read_text(encoding="utf-8") for each in found if each.is_file()), "")


def _build_info() -> dict[str, object]:
    """Return what building this release of the plugin for the chip writes into `_build_info`."""
    source = _plugin_source("device/hardware.py") or _plugin_source("utils.py")
    if "class AscendDeviceType" in source:
        return {"__device_type__": next(name for name in CHIP.device_types if f" {name} = " in source)}
    if CHIP.name == "A5":  # it came with the enumeration, in 0.12.0rc1
        refuse("an A5 with this release of vllm-ascend, which has no code for that chip")
    return {"__soc_version__": CHIP.soc.upper(), "__sleep_mode_enabled__": True}


def _build_products() -> None:
    """The extension's operators are in ops/, under the namespace _C_ascend."""
    importable("vllm_ascend._build_info", **_build_info())
    importable(
        "vllm_ascend.vllm_ascend_C",
        init_module=pools.init_module,
        python_create_and_map=pools.python_create_and_map,
        python_unmap_and_release=pools.python_unmap_and_release,
    )


def _audio_packages() -> None:
    """For two audio models, but vLLM 0.17 imports them with every processor."""
    if importlib.metadata.version("transformers").startswith("4."):  # 5 takes an importable one for real
        importable("kaldi_native_fbank")
        for name in ("torchaudio", "torchaudio.compliance", "torchaudio.compliance.kaldi"):
            importable(name)


def install() -> None:
    _build_products()
    module("acl")
    module("acl.rt", memcpy=pools.memcpy)
    compilers.install()
    _audio_packages()
