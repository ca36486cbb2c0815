"""Model runner V2 moved a model's own inputs into a state object, and changed its batch and graphs."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.17.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.17.0rc1",
    upstream_pr=35350,
    when=[Has("vllm.v1.worker.gpu.model_runner", "self.model_state")],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
