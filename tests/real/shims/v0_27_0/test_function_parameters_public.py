from types import SimpleNamespace

from tests.real.harness import proves


@proves(
    "function-parameters-public", plugin="0.26.0rc1", vllm="0.27.1", fails_with="_get_function_parameters"
)
def test_kimis_tool_tags_read_a_tools_schema():
    from vllm_ascend.patch.platform.kimi_k3_structural_tag import _get_function_parameters

    schema = {"type": "object"}
    assert _get_function_parameters(SimpleNamespace(parameters=schema, strict=True)) == schema
