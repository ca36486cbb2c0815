"""The V2 runner's input buffers and request states were rebuilt, under the plugin's subclasses of them."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.14.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.14.0rc1",
    upstream_pr=32083,
    when=[Has("vllm.v1.worker.gpu.buffer_utils")],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
