"""The plugin's V2 runner passes vLLM's an argument for dummy runs that comes a release later."""

from ascend_compat import Has, Lacks, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.29.0",
    until="0.30.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.29.0rc1",
    when=[
        Has("vllm.v1.attention.ops.pcp"),
        Lacks("vllm.v1.worker.gpu.model_runner", "valid_dummy_state_slots"),
        Has("vllm.config.model:ModelConfig.uses_xdrope_dim"),
    ],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
