"""Where an MoE layer applies its scale is one of three modes, in place of a flag."""

from typing import Any

from ascend_compat import (
    Has,
    Shim,
    Wrap,
)

FACTORY = "vllm.model_executor.layers.fused_moe.layer:FusedMoEFactory"
PATCH = "vllm_ascend.patch.platform.patch_fused_moe"


def flag_as_mode(build: Any, *args: Any, apply_routed_scale_to_output: bool = False, **kwargs: Any) -> Any:
    from vllm.model_executor.layers.fused_moe.config import RoutedScaleMode

    if apply_routed_scale_to_output:
        kwargs.setdefault("routed_scale_mode", RoutedScaleMode.OUTPUT_FP16_GUARD)
    return build(*args, **kwargs)


def mode_as_flag(build: Any, *args: Any, **kwargs: Any) -> Any:
    if "routed_scale_mode" in kwargs:
        kwargs["apply_routed_scale_to_output"] = kwargs["routed_scale_mode"].scales_output
    return build(*args, **kwargs)


def keep_mode(init: Any, runner: Any, *args: Any, routed_scale_mode: Any, **kwargs: Any) -> None:
    init(runner, *args, **kwargs)
    runner.routed_scale_mode = routed_scale_mode


SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.layers.fused_moe.config:RoutedScaleMode")],
    actions=[
        Wrap(FACTORY, around=flag_as_mode),
        Wrap(f"{PATCH}:_ascend_FusedMoE", around=mode_as_flag, once_imported=PATCH),
        Wrap("vllm_ascend.ops.fused_moe.fused_moe:AscendMoERunner.__init__", around=keep_mode),
    ],
)
