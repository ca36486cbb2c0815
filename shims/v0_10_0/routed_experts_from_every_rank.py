"""With MC2 or all-to-all, each tensor-parallel rank routes a part of the batch, and records only that part.

The plugin gathers the parts only under data parallelism. Without it, most tokens get the wrong experts.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

PATCH = "vllm_ascend.patch.worker.patch_routed_experts_capture"


def with_whole_batch(capture: Callable[..., None], capturer: Any, layer_id: int, topk_ids: Any) -> None:
    from vllm.distributed import get_tp_group
    from vllm.forward_context import get_forward_context
    from vllm_ascend.ascend_forward_context import _EXTRA_CTX, MoECommType

    ranks, kind = get_tp_group().world_size, _EXTRA_CTX.moe_comm_type
    if get_forward_context().dp_metadata is None and ranks > 1 and kind != MoECommType.ALLGATHER:
        splitter = _EXTRA_CTX.moe_comm_method.prepare_finalize
        if splitter.replace_allreduce:  # sequence parallelism had split the batch before the layer
            topk_ids = get_tp_group().all_gather(splitter.finalize(topk_ids.contiguous(), False), dim=0)
        else:
            # MC2 pads the batch to equal parts. All-to-all pads it only to one token for each rank.
            rows = max(splitter.num_tokens, ranks) if kind == MoECommType.ALLTOALL else len(topk_ids) * ranks
            topk_ids = splitter.finalize(topk_ids.contiguous(), False, (rows, topk_ids.shape[1]))
        topk_ids = topk_ids[: len(capturer.device_buffer)]
    capture(capturer, layer_id, topk_ids)


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(PATCH)],
    actions=[
        Wrap(
            "vllm.model_executor.layers.fused_moe.routed_experts_capturer:RoutedExpertsCapturer.capture",
            around=with_whole_batch,
            once_imported=PATCH,
        )
    ],
)
