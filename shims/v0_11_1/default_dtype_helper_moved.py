"""set_default_torch_dtype left the model loader."""

from ascend_compat import Lacks, Moved, Shim

SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    upstream_pr=26908,
    when=[Lacks("vllm.model_executor.model_loader.utils:set_default_torch_dtype")],
    actions=[
        Moved("vllm.model_executor.model_loader.utils:set_default_torch_dtype", to="vllm.utils.torch_utils")
    ],
)
