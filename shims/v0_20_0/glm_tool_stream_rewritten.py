"""GLM's streaming tool parser was rewritten, and the plugin's patch for the old one reads state that is gone.

vLLM's new method is used in its place.
"""

from typing import Any

from ascend_compat import Has, Shim, Supply, Wrap

PARSER = "vllm.tool_parsers.glm4_moe_tool_parser:Glm4MoeModelToolParser"
PATCH = "vllm_ascend.patch.platform.patch_glm_tool_call_parser"


def _before_patch() -> Any:
    from vllm.tool_parsers.glm4_moe_tool_parser import Glm4MoeModelToolParser

    return Glm4MoeModelToolParser.extract_tool_calls_streaming


def _unpatched(_: object, self: Any, *args: Any, **kwargs: Any) -> Any:
    return self._unpatched_streaming(*args, **kwargs)


SHIM = Shim(
    since="0.20.0",
    until="0.24.0",
    plugins_from="0.18.0rc1",
    adapted_in="0.20.2rc1",
    when=[Has(f"{PARSER}._extract_tool_call_regions"), Has(PATCH, "self._buffer")],
    actions=[
        Supply(f"{PARSER}._unpatched_streaming", build=_before_patch),
        Wrap(f"{PARSER}.extract_tool_calls_streaming", around=_unpatched, once_imported=PATCH),
    ],
    covers=["vllm.tool_parsers.glm4_moe_tool_parser.Glm4MoeModelToolParser"],
)
