"""Simulated peers: this process is rank 0 of any number of ranks, and the others do not exist.

Its groups have their true sizes and ranks, and its collectives go through torch's dispatcher as usual. Only
the kernels are replaced. They answer as if each peer held the same data as this rank, with two exceptions
that `_sum` explains. The results are valid but not true, so every collective counts as an opaque call.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
import torch.distributed as dist
from torch import Tensor

from . import opaque
from .surface import nothing

MOST_RANKS = 64

_KERNELS = torch.library.Library("c10d", "IMPL")


def _fill(target: Tensor, source: Tensor) -> None:
    """Copy `source`, repeated or cut to the size of `target`."""
    if not source.numel():
        target.zero_()
        return
    repeats = -(-target.numel() // source.numel())
    target.copy_(source.flatten().repeat(repeats)[: target.numel()].view(target.shape))


def _sum(tensor: Tensor, ranks: int) -> None:
    if tensor.is_floating_point():
        # A multiple of this rank's part would overflow, and be zero for a token that a peer's shard embeds.
        theirs = torch.arange(tensor.numel(), device="cpu").sin() / 10
        tensor.add_(theirs.view(tensor.shape).to(tensor.dtype))
    elif tensor.shape[-1:] == (ranks,) and not tensor[..., 1:].any():
        # vLLM shares counts in a table with a column for each rank, where each fills in its own.
        tensor.copy_(tensor[..., :1].clone())
    elif tensor.dtype != torch.bool:
        tensor.mul_(ranks)


def _all_reduce(ranks: int, tensors: Sequence[Tensor], reduce_op: Any) -> None:
    if ranks > 1 and reduce_op.op() == int(dist.ReduceOp.SUM):
        for tensor in tensors:
            _sum(tensor, ranks)


def _gather(ranks: int, outputs: Sequence[Tensor | list[Tensor]], inputs: Sequence[Tensor]) -> None:
    """An output is a list with a part for each rank, or one tensor that holds them all."""
    for output, own in zip(outputs, inputs, strict=True):
        for part in output if isinstance(output, list) else [output]:
            _fill(part, own)


def _scatter(ranks: int, outputs: Sequence[Tensor], inputs: Sequence[Tensor | list[Tensor]]) -> None:
    for output, parts in zip(outputs, inputs, strict=True):
        _fill(output, parts[0] if isinstance(parts, list) else parts)


def _reduce_scatter(ranks: int, outputs: Sequence[Tensor], inputs: Sequence[Any], reduce_op: Any) -> None:
    _scatter(ranks, outputs, inputs)
    _all_reduce(ranks, outputs, reduce_op)


def _all_to_all(ranks: int, output: Tensor, input: Tensor, received: list[int], sent: list[int]) -> None:
    """Each peer sends this rank what this rank sends itself."""
    own = input[: sent[0] if sent else len(input) // ranks]
    for part in output.split(received) if received else [output]:
        _fill(part, own)


def _receive(ranks: int, tensors: Sequence[Tensor], *source: object) -> None:
    for tensor in tensors:
        tensor.zero_()


#: Each takes the size of the group, and the operator's other arguments.
_ANSWERS: dict[str, Callable[..., None]] = {
    "allreduce_": lambda ranks, tensors, op, *_: _all_reduce(ranks, tensors, op),
    "allreduce_coalesced_": lambda ranks, tensors, op, *_: _all_reduce(ranks, tensors, op),
    "reduce_": lambda ranks, tensors, op, *_: _all_reduce(ranks, tensors, op),
    "allgather_": lambda ranks, outputs, inputs, *_: _gather(ranks, outputs, inputs),
    "_allgather_base_": lambda ranks, output, input, *_: _fill(output, input),
    "allgather_into_tensor_coalesced_": lambda ranks, outputs, inputs, *_: _gather(ranks, outputs, inputs),
    "gather_": lambda ranks, outputs, inputs, *_: _gather(ranks, outputs, inputs[: len(outputs)]),
    "scatter_": lambda ranks, outputs, inputs, *_: _scatter(ranks, outputs[: len(inputs)], inputs),
    "reduce_scatter_": lambda ranks, outputs, inputs, op, *_: _reduce_scatter(ranks, outputs, inputs, op),
    "_reduce_scatter_base_": lambda ranks, out, input, op, *_: _reduce_scatter(ranks, [out], [input], op),
    "reduce_scatter_tensor_coalesced_": lambda ranks, *given: _reduce_scatter(ranks, *given[:3]),
    "alltoall_": lambda ranks, outputs, inputs, *_: _gather(ranks, [outputs], inputs[:1]),
    "alltoall_base_": lambda ranks, *given: _all_to_all(ranks, *given[:4]),
    "recv_": _receive,
    "broadcast_": nothing,
    "send": nothing,
    "barrier": nothing,
    "monitored_barrier_": nothing,
}


def _kernel(name: str, *arguments: Any) -> Any:
    schema = getattr(torch.ops.c10d, name).default._schema
    place = [each.name for each in schema.arguments].index("process_group")
    ranks = dist.ProcessGroup.unbox(arguments[place]).size()
    opaque.generator("simulated peers")
    with torch.no_grad():
        _ANSWERS[name](ranks, *arguments[:place], *arguments[place + 1 :])
    done = torch.futures.Future()
    done.set_result(arguments[0])
    work = torch._C._distributed_c10d._create_work_from_future(done).boxed()
    return (None, work, (arguments[0], work))[len(schema.returns)]


class _Unconnected(dist.ProcessGroupGloo):  # type: ignore[misc]
    """The back end of every group. It waits for no peer, and no collective reaches it."""

    def __init__(self, store: Any, rank: int, size: int, *timeout: object, **options: object) -> None:
        super().__init__(dist.HashStore(), 0, 1)


def group(ranks: int) -> Any:
    """Return a group of this size that is no part of the world, as vLLM makes between its replicas."""
    made = dist.ProcessGroup(dist.HashStore(), 0, ranks)
    made._set_default_backend(made.BackendType.GLOO)
    made._register_backend(torch.device("cpu"), made.BackendType.GLOO, _Unconnected(None, 0, ranks))
    return made


def simulate() -> None:
    """From now on, this process has only simulated peers. Call it once, before any group is made."""
    initialise = dist.init_process_group

    def initialise_alone(*args: Any, **options: Any) -> None:
        initialise(*args, **{**options, "init_method": None, "store": dist.HashStore()})

    dist.init_process_group = initialise_alone
    dist.ProcessGroupGloo = dist.distributed_c10d.ProcessGroupGloo = _Unconnected
    torch.npu.device_count = lambda: MOST_RANKS  # the ranks of several servers are taken for one server's
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # torch warns that a kernel is replaced
        for name in _ANSWERS:
            _KERNELS.impl(name, partial(_kernel, name), "CPU")
