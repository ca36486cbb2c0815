"""Opaque operators that serve one family of models."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from ..opaque import made_up, opaque, seeded
from ..surface import nothing, operator, require
from .rotary import npu_rotary_mul


@opaque("_C_ascend", writes=["q_out0", "q_out1", "inner_out"])
def mla_preprocess(
    q_out0: Tensor, kv_cache_out0: Tensor, q_out1: Tensor, kv_cache_out1: Tensor, inner_out: Tensor
) -> tuple[Tensor, ...]:
    """All that MLA does before attention, in one kernel."""
    return q_out0, kv_cache_out0, q_out1, kv_cache_out1, inner_out


@operator("_C_ascend", writes=["x"], shape=nothing)
def inplace_partial_rotary_mul(
    x: Tensor,
    r1: Tensor,
    r2: Tensor,
    rotary_mode: str,
    partial_slice: Sequence[int],
    negate_sin: bool = False,
) -> None:
    part = x[..., partial_slice[0] : partial_slice[1]]
    part.copy_(npu_rotary_mul(part, r1, -r2 if negate_sin else r2, rotary_mode))


@opaque("_C_ascend", "npu_hc_pre", "npu_hc_pre_v2")
def mix_residuals(x: Tensor, hc_mult: int) -> tuple[Tensor, ...]:
    """DeepSeek V4 keeps `hc_mult` residuals. This gives a layer's input, and the weights to add it back."""
    require(x.dim() in (3, 4) and x.shape[-2] == hc_mult, "hc_mult residuals for each token")
    tokens = x.shape[:-2]
    mixed = made_up((*tokens, x.shape[-1]), torch.bfloat16)
    return mixed, made_up((*tokens, hc_mult)), made_up((*tokens, hc_mult, hc_mult))


@opaque("_C_ascend")
def npu_hc_pre_v3(x: Tensor, hc_mult: int) -> tuple[Tensor, ...]:
    return *mix_residuals(x, hc_mult), made_up(x.shape[:-1])


@opaque("_C_ascend")
def npu_hc_post(residual: Tensor) -> Tensor:
    return made_up(residual)


@opaque("_C_ascend")
def attn_res_fwd(prefix_sum: Tensor, addend: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
    """Kimi K3 attends to the outputs of earlier layers."""
    return made_up(prefix_sum), prefix_sum if addend is None else made_up(prefix_sum), made_up(prefix_sum)


@opaque("_C_ascend")
def attn_res_fwd_with_expert_add(prefix_sum: Tensor) -> tuple[Tensor, Tensor]:
    return made_up(prefix_sum), made_up(prefix_sum)


@opaque("_C_ascend")
def causal_conv1d_update_packed_qkv_beta(received: Tensor) -> tuple[Tensor, Tensor]:
    """The kernel is built for 96 heads of 128."""
    tokens = received.shape[1]
    return made_up((tokens, 3 * 96 * 128), received.dtype), made_up((1, tokens, 96), received.dtype)


@operator("_C_ascend")
def fast_concat_qkv_beta(qkv: Tensor, beta: Tensor) -> Tensor:
    return torch.cat([qkv, beta], 1)


@opaque("_C_ascend")
def fused_transpose_gated_rmsnorm(received_gate: Tensor) -> Tensor:
    return made_up(received_gate)


@opaque("_C_ascend")
def npu_causal_conv1d_310(x: Tensor) -> Tensor:
    return made_up(x)


@opaque("_C_ascend")
def npu_recurrent_gated_delta_rule_310(value: Tensor) -> Tensor:
    return made_up(value)


@opaque("_C_ascend")
def chunk_gated_delta_rule_compute_wy(q: Tensor, v: Tensor) -> tuple[Tensor, ...]:
    """The 310P's delta rule starts here. The results have their heads before their tokens."""
    keys, values = q.transpose(1, 2), v.transpose(1, 2)
    weights = made_up((*values.shape[:3], q.shape[3]), q.dtype)
    return made_up(keys), made_up(keys), weights, made_up(values), made_up(values.shape[:3])


@opaque("_C_ascend")
def chunk_gated_delta_rule_fwd_h_vllm(
    k: Tensor, u: Tensor, initial_state: Tensor, chunk_indices: Sequence[int] | None, chunk_size: int | None
) -> tuple[Tensor, Tensor, Tensor]:
    chunks = len(chunk_indices) // 2 if chunk_indices else -(-k.shape[2] // (chunk_size or 64))
    before = made_up((*u.shape[:2], chunks, k.shape[3], u.shape[3]), k.dtype)
    return before, made_up(u), made_up(initial_state)


@opaque("_C_ascend")
def chunk_fwd_o_vllm(v: Tensor) -> Tensor:
    return made_up(v)


@opaque("_C_ascend", writes=["kCache", "vCache"])
def transpose_kv_cache_by_block() -> None:
    """Its schema does not say that it writes."""


@operator("fla_npu", shape=lambda q, k, v, *args, **kwargs: (torch.empty_like(v), None))
def recurrent_kda(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    state: Tensor,
    *,
    cu_seqlens: Tensor,
    ssm_state_indices: Tensor,
    A_log: Tensor,
    dt_bias: Tensor,
    num_accepted_tokens: Tensor | None,
    layout: str,
    scale: float,
    output_final_state: bool,
    inplace_final_state: bool,
    state_v_first: bool,
    use_qk_l2norm_in_kernel: bool,
    use_gate_in_kernel: bool,
    use_beta_sigmoid_in_kernel: bool,
    allow_neg_eigval: bool,
    safe_gate: bool,
    lower_bound: float,
) -> tuple[Tensor, Tensor | None]:
    """Kimi's delta attention. These are the arguments that the plugin passes to fla_npu."""
    return seeded("recurrent_kda", made_up(v)), None


@operator("fla_npu")
def chunk_kda_fwd(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    scale: float,
    chunk_size: int,
    *,
    layout: str,
    initial_state: Tensor,
    output_final_state: bool,
    cu_seqlens: Sequence[int],
    chunk_indices: Sequence[int],
    safe_gate: bool,
    lower_bound: float,
    use_gate_in_kernel: bool,
    A_log: Tensor,
    dt_bias: Tensor,
    disable_recompute: bool,
    return_intermediate_states: bool,
    state_v_first: bool,
    use_qk_l2norm_in_kernel: bool = False,
) -> tuple[Tensor, Tensor]:
    return seeded("chunk_kda_fwd", made_up(v)), seeded("chunk_kda_fwd", made_up(initial_state))
