"""Model runner V2 lost its SamplingMetadata, which the plugin imports at every launch.

Outside V2 the name is used only in annotations, so V1's class can stand for it. V2 itself was redesigned.
"""

from ascend_compat import Has, Lacks, Moved, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.15.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=32245,
    when=[Has("vllm.v1.worker.gpu.sample.states"), Lacks("vllm.v1.worker.gpu.sample.metadata")],
    actions=[Moved("vllm.v1.worker.gpu.sample.metadata", to="vllm.v1.sample.metadata"), REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
