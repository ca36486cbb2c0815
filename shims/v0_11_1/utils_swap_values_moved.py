"""swap_dict_values left vllm.utils for collection_utils, where it stayed until 0.34.0."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.11.1",
    until="0.34.0",
    adapted_in="0.12.0rc1",
    upstream_pr=27169,
    when=[Has("vllm.utils.collection_utils:swap_dict_values")],
    actions=[Moved("vllm.utils:swap_dict_values", to="vllm.utils.collection_utils")],
)
