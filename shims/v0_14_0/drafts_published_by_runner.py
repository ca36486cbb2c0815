"""The scheduler gets only the drafts that the runner has published, so speculation silently stops."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"
PUBLISH = "_copy_draft_token_ids_to_cpu"


def _publish(drafts: Any, self: Any, sampled: Any, sampling: Any, scheduler_output: Any, *_: Any) -> Any:
    self._draft_token_ids = drafts
    self._copy_draft_token_ids_to_cpu(scheduler_output)
    return drafts


SHIM = Shim(
    since="0.14.0",
    until="0.34.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.14.0rc1",
    upstream_pr=29821,
    when=[Has(f"vllm.v1.worker.gpu_model_runner:GPUModelRunner.{PUBLISH}"), Lacks(RUNNER, PUBLISH)],
    actions=[Wrap(f"{RUNNER}.propose_draft_token_ids", after=_publish)],
)
