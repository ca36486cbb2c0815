"""Model runner V2's graph capture takes intermediate tensors, in the middle of its arguments."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.19.0",
    plugins_from="0.18.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=35162,
    when=[
        Has(
            "vllm.v1.worker.gpu.cudagraph_utils:ModelCudaGraphManager.capture",
            "intermediate_tensors: IntermediateTensors",
        )
    ],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
