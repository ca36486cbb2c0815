"""Pooling reads prompt lengths from a tensor, made in a constructor that the plugin's input batch skips."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

BATCH = "vllm_ascend.worker.npu_input_batch:NPUInputBatch"
NAME = "num_prompt_tokens_cpu_tensor"


def _shared_with_array(self: Any) -> Any:
    import torch

    return torch.from_numpy(self.num_prompt_tokens)


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=37303,
    when=[Has("vllm.v1.worker.gpu_input_batch:InputBatch", NAME), Lacks(BATCH, NAME)],
    actions=[Supply(f"{BATCH}.{NAME}", property(_shared_with_array))],
    covers=[f"vllm.v1.worker.gpu_input_batch.InputBatch.{NAME}"],
)
