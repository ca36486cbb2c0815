"""replace_parameter now always copies into a parameter that fits, which `prefer_copy` used to ask for."""

from ascend_compat import Adapt, Has, Lacks, Shim

REPLACE = "vllm.model_executor.utils:replace_parameter"

SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(REPLACE, "old_param.data.copy_"), Lacks(REPLACE, "prefer_copy")],
    actions=[Adapt(REPLACE, drop={"prefer_copy": True})],
)
