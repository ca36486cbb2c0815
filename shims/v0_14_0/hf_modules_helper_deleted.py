"""init_cached_hf_modules, which the plugin's worker calls under trust_remote_code, was deleted."""

from ascend_compat import Has, Lacks, Moved, Shim

OLD = "vllm.utils.import_utils:init_cached_hf_modules"

SHIM = Shim(
    since="0.14.0",
    adapted_in="0.14.0rc1",
    upstream_pr=31786,
    when=[Has("vllm.utils.import_utils"), Lacks(OLD)],
    actions=[Moved(OLD, to="transformers.dynamic_module_utils:init_hf_modules")],  # all that it called
)
