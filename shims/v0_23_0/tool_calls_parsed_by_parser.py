"""Tool calls are parsed by the parser alone. The plugin patches that too, beside the server's old method."""

from ascend_compat import Has, Lacks, Refuse, Shim

METHOD = "vllm.entrypoints.openai.engine.serving:OpenAIServing._parse_tool_calls_from_content"

SHIM = Shim(
    since="0.23.0",
    plugins_from="0.21.0rc1.dev0",
    adapted_in="0.21.0rc1",
    when=[
        Has("vllm.parser.abstract_parser"),
        Lacks(METHOD),
        Has(
            "vllm_ascend.patch.platform.patch_tool_choice_none_content",
            "\n_original_parse_tool_calls_from_content =",
        ),
    ],
    actions=[Refuse(METHOD, "Parsing tool calls in the server")],
)
