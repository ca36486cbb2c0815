"""How a checkpoint is quantised, and whether a release of the plugin can serve that on a chip."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ascend_compat.doctor.model import DESCRIPTION
from ascend_compat.doctor.record import Plugin
from ascend_compat.verify.inside.miniature.shrink import text_of

_WITH_SMALL_FLOATS = ("A5", "A6")
_INSTEAD = "Use the model's bfloat16 checkpoint, or one that ModelSlim has quantised for this chip."


class Quantisation(NamedTuple):
    method: str
    """vLLM's name for it. A format that no release serves has a name that is in no release's list."""
    title: str
    small_floats: bool = False
    """True if weights have floats of eight or four bits, in a method that also has integers."""


def quantisation_of(config: Mapping[str, Any], given: str | None) -> Quantisation | None:
    """`given` is the value of `--quantization`. vLLM prefers the checkpoint's own word."""
    places = (config.get("quantization_config"), text_of(dict(config)).get("quantization_config"))
    scheme: dict[str, Any] = next(filter(None, [*places, config.get("compression_config")]), {})
    method = str(scheme.get("quant_method") or "").lower()
    inner = scheme.get("quantization")
    algorithm = (inner if isinstance(inner, dict) else scheme).get("quant_algo")
    if method == "fp8" and config.get("model_type") == "deepseek_v4":
        return Quantisation("deepseek_v4_fp8", "DeepSeek V4's FP8")
    if method == "fp8":
        in_blocks = scheme.get("weight_block_size")
        return Quantisation("fp8", "FP8") if in_blocks else Quantisation("", "FP8 without scales for blocks")
    if algorithm and (not method or method.startswith("modelopt")):
        return Quantisation(f"modelopt_{algorithm}".lower(), f"ModelOpt's {algorithm}")
    if method == "compressed-tensors":
        return _compressed_tensors(scheme)
    if not method and (DESCRIPTION in config or given == "ascend"):
        mx = any("MXFP" in str(kind) for kind in config.get(DESCRIPTION, {}).values())
        return Quantisation("ascend", "ModelSlim's MXFP" if mx else "ModelSlim's format", mx)
    named = method or given
    return Quantisation(named, named) if named else None


def _compressed_tensors(scheme: Mapping[str, Any]) -> Quantisation:
    if "nvfp4" in str(scheme.get("format")):
        return Quantisation("", "compressed-tensors' NVFP4")
    groups = (scheme.get("config_groups") or {}).values()
    weights = [group.get("weights") for group in groups if isinstance(group, dict)]
    if any(isinstance(each, dict) and each.get("type") == "float" for each in weights):
        return Quantisation("compressed-tensors", "compressed-tensors with FP8 or MXFP4 weights", True)
    return Quantisation("compressed-tensors", "compressed-tensors")


def refusal(quantisation: Quantisation, plugin: Plugin, chip: str) -> str | None:
    """Return why this release cannot serve it on this chip, or None if it can."""
    listed = plugin.quantisation.get(quantisation.method, "").split()
    chips = [each for each in plugin.chips if listed == ["*"] or each in listed]
    if quantisation.small_floats:
        chips = [each for each in chips if each in _WITH_SMALL_FLOATS]
    if chip in chips or (chips and chip not in plugin.chips):  # the chip itself is then the obstacle
        return None
    start = f"The checkpoint is quantised in {quantisation.title}, which vllm-ascend {plugin.version}"
    if chips:
        return f"{start} serves only on the {' and the '.join(chips)}, not on the {chip}. {_INSTEAD}"
    return f"{start} does not serve. {_INSTEAD}"
