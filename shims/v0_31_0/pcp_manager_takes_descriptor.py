"""The manager of prefill context parallelism does the work of the helper functions that were around it.

It finds the padding in the batch's descriptor, and restores the auxiliary hidden states with the others.
"""

from types import SimpleNamespace
from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply, Wrap

MODULE = "vllm.v1.worker.gpu.pcp_manager"


def partition_if_parallel(manager: Any, batch: Any, batch_desc: Any) -> Any:
    if manager is None:
        return batch
    tokens = None if batch_desc.cg_mode.name == "NONE" else batch_desc.num_tokens
    requests = batch_desc.num_reqs if batch_desc.cg_mode.name == "FULL" else None
    return manager.partition_batch(batch, tokens, requests)


def padding_as_descriptor(
    partition: Any, manager: Any, batch: Any, padded_num_tokens: int | None, padded_num_reqs: int | None
) -> Any:
    from vllm.config import CUDAGraphMode

    # In this mode vLLM takes both numbers as they are.
    padding = SimpleNamespace(
        cg_mode=CUDAGraphMode.FULL, num_tokens=padded_num_tokens, num_reqs=padded_num_reqs
    )
    return partition(manager, batch, padding)


def without_auxiliary_states(restore: Any, manager: Any, states: Any) -> Any:
    states, _, batch = restore(manager, states, None)
    return states, batch


def with_auxiliary_states(restore: Any, manager: Any, states: Any, auxiliary: list[Any] | None) -> Any:
    states, batch = restore(manager, states)
    return states, auxiliary and [manager.restore_hidden_states(each) for each in auxiliary], batch


SHIM = Shim(
    since="0.31.0",
    until="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has(f"{MODULE}:PCPManager.restore_for_sampling", "aux_hidden_states"),
        Lacks(f"{MODULE}:maybe_partition_pcp_batch"),
        Has("vllm.v1.worker.gpu_model_runner"),
    ],
    actions=[
        Supply(f"{MODULE}:maybe_partition_pcp_batch", partition_if_parallel),
        Wrap(f"{MODULE}:PCPManager.partition_batch", around=padding_as_descriptor),
        Wrap(f"{MODULE}:PCPManager.restore_for_sampling", around=without_auxiliary_states),
        Wrap(
            "vllm_ascend.worker.v2.pcp_manager:AscendPCPManager.restore_for_sampling",
            around=with_auxiliary_states,
        ),
    ],
    covers=[f"{MODULE}.PCPManager.{name}" for name in ("partition_batch", "restore_for_sampling")],
)
