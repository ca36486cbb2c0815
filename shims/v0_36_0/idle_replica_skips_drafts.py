"""An idle replica may vote to skip the drafter, which is then skipped if no other replica needs drafts.

On its own vLLM the plugin drafts in each such step, so the idle replica votes for that.
"""

from ascend_compat import Adapt, Has, Shim

_DUMMY_RUN = "vllm.v1.worker.gpu.model_runner:GPUModelRunner._dummy_run"

SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[Has(_DUMMY_RUN, "allow_skip_drafts")],
    actions=[Adapt(_DUMMY_RUN, convert={"allow_skip_drafts": lambda vote: False})],
)
