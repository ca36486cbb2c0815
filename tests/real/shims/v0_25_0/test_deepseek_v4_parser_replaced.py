from tests.real.harness import proves


@proves("deepseek-v4-parser-replaced", plugin="0.23.0", vllm="0.25.1", fails_with="deepseekv4_tool_parser")
def test_deepseek_v4_gets_vllms_new_parser_unpatched():
    import vllm_ascend.patch.platform.patch_deepseek_v4_tool_call_parser  # noqa: F401
    from vllm.tool_parsers import ToolParserManager

    assert ToolParserManager.get_tool_parser("deepseek_v4").extract_tool_calls.__module__.startswith("vllm.")
