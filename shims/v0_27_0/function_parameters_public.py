"""The helper that reads a tool's parameter schema became public."""

from ascend_compat import Has, Moved, Shim

MODULE = "vllm.tool_parsers.structural_tag_registry"

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(f"{MODULE}:get_function_parameters")],
    actions=[Moved(f"{MODULE}:_get_function_parameters", to=f"{MODULE}:get_function_parameters")],
)
