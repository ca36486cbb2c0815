"""In a pipeline under async scheduling, a prompt that is prefilled in chunks is corrupted.

When sampled tokens are passed back, vLLM reads from a mask which requests are still in prefill. The plugin
lists them and leaves the mask empty, so the first stage puts a sampled token in the place of the next chunk's
last one.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

RUNNER = "vllm.v1.worker.gpu_model_runner:GPUModelRunner"
PLUGIN = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"


def mark_prefills(self: Any, *args: Any, **kwargs: Any) -> None:
    self.discard_request_mask.np[:] = False
    self.discard_request_mask.np[self.discard_request_indices.np[: self.num_discarded_requests]] = True


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.17.0rc1",
    adapted_in="0.21.0rc1",
    when=[Has(PLUGIN, "self._pp_receive_prev_sampled"), Lacks(PLUGIN, "self.discard_request_mask.np[")],
    actions=[
        Wrap(f"{RUNNER}._pp_receive_prev_sampled_token_ids_to_input_batch", before=mark_prefills),
        # From vLLM 0.20 both ends skip the exchange if the whole batch is in prefill, so they must agree.
        Wrap(f"{RUNNER}._pp_broadcast_prev_sampled_token_ids", before=mark_prefills),
    ],
)
