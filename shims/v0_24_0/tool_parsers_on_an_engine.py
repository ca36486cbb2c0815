"""The parsers of GLM and MiniMax were rebuilt on a shared engine, and need none of the plugin's patches."""

from ascend_compat import Has, Omit, Shim

SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0rc1.dev0",
    adapted_in="0.23.0rc1",
    when=[
        Has("vllm.parser.glm47_moe"),
        Has("vllm_ascend.patch.platform", "\nimport vllm_ascend.patch.platform.patch_glm47_tool_call_parser"),
    ],
    actions=[
        *(
            Omit(f"vllm_ascend.patch.platform.patch_{name}", "A patch to the old parsers")
            for name in ("glm47_tool_call_parser", "minimax_m2_tool_call_parser", "minimax_usage_accounting")
        )
    ],
)
