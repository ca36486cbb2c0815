"""The V2 runner prepares graph captures and drafts with other arguments than the plugin's V2 runner uses."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.26.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has("vllm.v1.worker.gpu.cudagraph_utils:prepare_inputs_to_capture", "full_cudagraph")],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
