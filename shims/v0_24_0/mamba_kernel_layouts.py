"""The kernel that copies Mamba states after speculation gained arguments, which the plugin's own lacks.

They describe a second layout of the convolution state and, from 0.25.0, the V2 runner's request order.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, UnsupportedError, Wrap

MAMBA = "vllm.v1.worker.mamba_utils"
LAUNCH = f"{MAMBA}:MambaSpecDecodeGPUContext.run_fused_postprocess"
UNCHANGED = 13  # the arguments up to state_group_indices


class PluginKernel:
    """Launched as vLLM's kernel is."""

    def __getitem__(self, grid: Any) -> Callable[..., None]:
        from vllm_ascend.ops.triton.mamba.postprocess import postprocess_mamba_fused_kernel

        def launch(*arguments: Any, CONV_STATE_DIM_FIRST: bool, **constants: int) -> None:
            if CONV_STATE_DIM_FIRST:
                raise UnsupportedError(
                    "This vllm-ascend cannot copy convolution states in the DS layout "
                    "(shim mamba-kernel-layouts). Unset VLLM_SSM_CONV_STATE_LAYOUT."
                )
            _row_counts, _row_strides, accepted, *_no_order, requests = arguments[UNCHANGED:]
            postprocess_mamba_fused_kernel[grid](*arguments[:UNCHANGED], accepted, requests, **constants)

        return launch


SHIM = Shim(
    since="0.24.0",
    until="0.28.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.26.0rc1",
    upstream_pr=45473,
    when=[
        Has(LAUNCH, "CONV_STATE_DIM_FIRST"),
        Lacks(MAMBA, "TEMPORAL_TILES"),
        Lacks("vllm_ascend.ops.triton.mamba.postprocess", "CONV_STATE_DIM_FIRST"),
    ],
    actions=[Wrap(LAUNCH, swapping={f"{MAMBA}:postprocess_mamba_fused_kernel": PluginKernel()})],
    covers=[f"{MAMBA}.postprocess_mamba_fused_kernel"],
)
