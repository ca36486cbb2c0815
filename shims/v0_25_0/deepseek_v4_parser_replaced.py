"""DeepSeek-V4's tool calls moved to the parser engine, which does what the plugin patched the old parser for.

The patch must not reach the new parser, so it lands on a class that nothing registers.
"""

from ascend_compat import Has, Lacks, Moved, Refuse, Shim

OLD = "vllm.tool_parsers.deepseekv4_tool_parser"

SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=45877,
    when=[Lacks(OLD), Has("vllm.tool_parsers.deepseekv4_engine_tool_parser")],
    actions=[
        Moved(OLD, to=[]),
        Refuse(f"{OLD}:DeepSeekV4ToolParser", "The class that --tool-call-parser deepseek_v4 used to name"),
    ],
    covers=["vllm_ascend.patch.platform.patch_deepseek_v4_tool_call_parser"],
)
