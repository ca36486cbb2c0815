"""CompilationLevel became CompilationMode, with new members, and vLLM no longer reads or sets `level`."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Supply, Wrap


def _levels() -> type:
    from vllm.config import CompilationMode

    class CompilationLevel:
        NO_COMPILATION = CompilationMode.NONE
        DYNAMO_AS_IS = CompilationMode.STOCK_TORCH_COMPILE
        DYNAMO_ONCE = CompilationMode.DYNAMO_TRACE_ONCE
        PIECEWISE = CompilationMode.VLLM_COMPILE

    return CompilationLevel


def _through_level(update: Callable[..., None], platform: type, vllm_config: Any) -> None:
    """The platform is the only writer of `level`. The plugin's models read what it leaves there."""
    compilation = vllm_config.compilation_config
    compilation.level = compilation.mode
    update(platform, vllm_config)
    compilation.mode = compilation.level


SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    upstream_pr=26355,
    when=[Has("vllm.config.compilation:CompilationMode")],
    actions=[
        Supply("vllm.config:CompilationLevel", build=_levels),
        Wrap("vllm_ascend.platform:NPUPlatform.check_and_update_config", around=_through_level),
    ],
)
