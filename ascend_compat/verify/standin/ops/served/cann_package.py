"""`cann_ops_transformer`, the Python package in which CANN ships its newer operators. All are opaque.

Its schemas are not published. A function here names the arguments that give the shapes of its results, as the
plugin passes them, and the trace holds every argument.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from ... import trace
from ...graphs import launch
from ...opaque import made_up, seeded
from ...surface import StandInAttributeError, importable, nothing

_PACKAGE = "cann_ops_transformer"
_MEMBERS: dict[str, Callable[..., Any]] = {}


def member(function: Callable[..., Any]) -> Callable[..., Any]:
    _MEMBERS[function.__name__] = function
    setattr(getattr(torch.ops, _PACKAGE), function.__name__, function)
    return function


def kernel(results_of: Callable[..., Any]) -> Callable[..., Any]:
    """Make a member that launches one kernel, which fills the `made_up` results."""
    name, signature = results_of.__name__, inspect.signature(results_of)

    @functools.wraps(results_of)
    def call(*args: Any, **kwargs: Any) -> Any:
        made: list[Tensor] = []
        trace.modules.update([__name__, results_of.__module__])

        def on_the_card(result: Tensor) -> Tensor:
            if result.is_meta:
                made.append(result := torch.empty(result.shape, dtype=result.dtype, device="npu"))
            return result

        def fill() -> list[int]:
            seeded(name, None, made)
            return [each.data_ptr() for each in made]

        results = tree_map_only(Tensor, on_the_card, results_of(*args, **kwargs))
        launch(f"{_PACKAGE}.{name}", dict(zip(signature.parameters, args, strict=False), **kwargs), fill)
        return results

    return member(call)


@member
def mla_prolog(**arguments: Any) -> Any:
    """The next version of torch-npu's kernel, which also does without a rotary embedding."""
    if arguments["rope_sin"] is None:
        tokens, width = arguments["token_x"].shape[:-1], arguments["kr_cache"].shape[-1]
        arguments["rope_sin"] = torch.zeros(*tokens, width, dtype=torch.bfloat16, device="npu")
        arguments["rope_cos"] = torch.ones_like(arguments["rope_sin"])
    return torch.ops.npu.npu_mla_prolog_v3(**arguments)


@member
def get_symm_buffer_for_mega_moe(
    group: Any, num_experts: int, num_max_tokens_per_rank: int, num_topk: int, **sizes: object
) -> SimpleNamespace:
    ranks = torch.distributed.get_process_group_ranks(group)
    given = {"experts": num_experts, "tokens": num_max_tokens_per_rank, "top_k": num_topk, **sizes}
    return SimpleNamespace(ranks=ranks, **given)


@kernel
def mega_moe(
    x: Tensor,
    topk_ids: Tensor,
    topk_weights: Tensor,
    l1_weights: Sequence[Tensor],
    l2_weights: Sequence[Tensor],
    buffer: SimpleNamespace,
    *,
    activation: object = None,
    activation_params: object = None,
    shared_l1_weights: object = None,
    shared_l2_weights: object = None,
    shared_l1_weights_sf: object = None,
    shared_l2_weights_sf: object = None,
    shared_expert_quant_out_dtype: object = None,
    shared_weight1_type: object = None,
    shared_weight2_type: object = None,
    **others: object,
) -> tuple[Tensor, Tensor]:
    """The plugin reads from this signature which activations and shared experts the kernel has."""
    return made_up(x), made_up((buffer.experts // len(buffer.ranks),), torch.int32)


def _look_up(name: str) -> Callable[..., Any]:
    """The plugin chooses its kernels by the names that it finds, so a run that asks rests on this file."""
    trace.modules.add(__name__)
    if name not in _MEMBERS:
        raise StandInAttributeError(f"the CPU stand-in has no {_PACKAGE}.{name}")
    return _MEMBERS[name]


importable(_PACKAGE, __getattr__=_look_up)
importable(f"{_PACKAGE}.ops", __getattr__=_look_up)
importable(f"{_PACKAGE}.ops.comm_context", CommContextManager=SimpleNamespace(_ensure_loaded=nothing))
