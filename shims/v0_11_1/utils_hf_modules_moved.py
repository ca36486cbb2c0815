"""init_cached_hf_modules left vllm.utils for import_utils, where it stayed until 0.14.0."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.11.1",
    until="0.14.0",
    adapted_in="0.12.0rc1",
    upstream_pr=27567,
    when=[Has("vllm.utils.import_utils:init_cached_hf_modules")],
    actions=[Moved("vllm.utils:init_cached_hf_modules", to="vllm.utils.import_utils")],
)
