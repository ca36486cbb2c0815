"""Model runner V2 chooses its graphs and pads across ranks in a new way."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.18.0",
    plugins_from="0.17.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=35959,
    when=[Has("vllm.v1.worker.gpu.cudagraph_utils:ModelCudaGraphManager")],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
