"""Model runner V2 lost its SamplingMetadata, which the plugin imports at every launch.

Outside V2 the name is used only in annotations, so V1's class can stand for it. V2 itself was redesigned.
"""

from ascend_compat import Has, Lacks, Moved, Refuse, Shim

FEATURE = "model runner V2"


def _wants_v2(*args: object, **kwargs: object) -> bool:
    from vllm import envs

    return bool(envs.VLLM_USE_V2_MODEL_RUNNER)


SHIM = Shim(
    since="0.15.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    when=[Has("vllm.v1.worker.gpu.sample.states"), Lacks("vllm.v1.worker.gpu.sample.metadata")],
    actions=[
        Moved("vllm.v1.worker.gpu.sample.metadata", to="vllm.v1.sample.metadata"),
        Refuse("vllm_ascend.worker.worker:NPUWorker.__init__", FEATURE, only_if=_wants_v2),
    ],
    broken=[FEATURE],
)
