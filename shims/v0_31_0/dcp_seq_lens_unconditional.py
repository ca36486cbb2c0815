"""maybe_prepare_dcp_local_seq_lens lost its "maybe": callers now skip it without context parallelism."""

from typing import Any

from ascend_compat import Has, Shim, Supply


def maybe_prepare(buffer: Any, seq_lens: Any, num_reqs: int, dcp_size: int, *args: Any, **kwargs: Any) -> Any:
    from vllm.v1.worker.gpu.cp_utils import prepare_dcp_local_seq_lens

    if dcp_size == 1:
        return None
    return prepare_dcp_local_seq_lens(buffer, seq_lens, num_reqs, dcp_size, *args, **kwargs)


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.gpu.cp_utils:prepare_dcp_local_seq_lens", "assert dcp_size > 1")],
    actions=[Supply("vllm.v1.worker.gpu.cp_utils:maybe_prepare_dcp_local_seq_lens", maybe_prepare)],
)
