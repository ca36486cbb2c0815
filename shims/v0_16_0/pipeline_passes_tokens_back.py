"""Under async scheduling, the last stage of a pipeline sends its sampled tokens to the others itself.

The scheduler no longer waits for them. The plugin's runner neither sends nor receives, so its first stage
would embed a placeholder.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

SAMPLE = "vllm_ascend.worker.model_runner_v1:NPUModelRunner.sample_tokens"


def pass_back(sample: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    from vllm.distributed import get_pp_group

    stages = get_pp_group()
    if not self.use_async_scheduling or stages.world_size == 1 or self.broadcast_pp_output:
        return sample(self, *args, **kwargs)
    if stages.is_last_rank:
        sampling = self.execute_model_state is not None
        output = sample(self, *args, **kwargs)
        if sampling:
            self._pp_broadcast_prev_sampled_token_ids(self.input_batch.prev_sampled_token_ids)
        return output
    # vLLM reads from a mask which requests are still in prefill. The plugin lists them.
    self.discard_request_mask.np[:] = False
    self.discard_request_mask.np[self.discard_request_indices.np[: self.num_discarded_requests]] = True
    self._pp_receive_prev_sampled_token_ids_to_input_batch()
    return sample(self, *args, **kwargs)


SHIM = Shim(
    since="0.16.0",
    until="0.34.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.17.0rc1",
    upstream_pr=32618,
    when=[
        Has("vllm.v1.worker.gpu_model_runner:GPUModelRunner._pp_broadcast_prev_sampled_token_ids"),
        Lacks(SAMPLE, "_pp_broadcast_prev_sampled_token_ids"),
    ],
    actions=[Wrap(SAMPLE, around=pass_back)],
)
