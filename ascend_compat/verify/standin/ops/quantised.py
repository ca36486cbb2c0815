"""Eight-bit activations, and weights of eight or four bits."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from ..surface import only, operator, require
from .layers import npu_add_rms_norm, npu_swiglu


def _int8(values: Tensor) -> Tensor:
    return values.round().clamp(-128, 127).to(torch.int8)


@operator()
def npu_convert_weight_to_int4pack(weight: Tensor, inner_k_tiles: int = 0) -> Tensor:
    """Eight values of the last dimension go into an int32, the first into its lowest bits."""
    only(0, inner_k_tiles=inner_k_tiles)
    require(weight.dtype == torch.int32, "int32 weights")
    return ((weight.unflatten(-1, (-1, 8)) & 15) << torch.arange(0, 32, 4)).sum(-1).int()


def dequantised(packed: Tensor, scale: Tensor, offset: Tensor) -> Tensor:
    """Each expert's four-bit matrix, with a scale and an offset for each group of its rows."""
    nibbles = (packed.unsqueeze(-1) >> torch.arange(0, 32, 4)).flatten(-2) & 15
    groups = ((nibbles ^ 8) - 8).unflatten(1, (scale.shape[1], -1))
    return ((groups + offset.unsqueeze(2)) * scale.unsqueeze(2)).flatten(1, 2)


@operator()
def npu_quantize(
    input: Tensor,
    scales: Tensor,
    zero_points: Tensor | None,
    dtype: torch.dtype,
    axis: int = 1,
    div_mode: bool = True,
) -> Tensor:
    only(torch.qint8, torch.int8, dtype=dtype)
    only(-1, input.dim() - 1, axis=axis)
    scaled = input.float() / scales if div_mode else input.float() * scales
    return _int8(scaled if zero_points is None else scaled + zero_points)


@operator()
def npu_dynamic_quant(input: Tensor, *, dst_type: torch.dtype | None = None) -> tuple[Tensor, Tensor]:
    """Each token gets the scale that maps its largest element to 127."""
    only(None, torch.int8, dst_type=dst_type)
    require(input.dim() >= 2 and input.is_floating_point(), "a floating input of two or more dimensions")
    scale = input.float().abs().amax(-1) / 127
    return _int8(input / scale.unsqueeze(-1).clamp(min=1e-30)), scale


@operator()
def npu_add_rms_norm_quant(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    scales1: Tensor,
    zero_points1: Tensor | None,
    beta: Tensor | None = None,
    *,
    epsilon: float = 1e-6,
    div_mode: bool = True,
) -> tuple[Tensor, Tensor, Tensor]:
    normed, _, total = npu_add_rms_norm(x1, x2, gamma, epsilon)
    normed = normed if beta is None else normed + beta
    quantised = npu_quantize(normed, scales1, zero_points1, torch.int8, -1, div_mode)
    return quantised, torch.empty_like(quantised), total


@operator()
def npu_add_rms_norm_dynamic_quant(
    x1: Tensor,
    x2: Tensor,
    gamma: Tensor,
    *,
    beta: Tensor | None = None,
    epsilon: float = 1e-6,
    output_mask: Sequence[bool] = (),
) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
    normed, _, total = npu_add_rms_norm(x1, x2, gamma, epsilon)
    quantised, scale = npu_dynamic_quant(normed if beta is None else normed + beta)
    return quantised, torch.empty_like(quantised), total, scale, torch.empty_like(scale)


@operator()
def npu_quant_matmul(
    x1: Tensor,
    x2: Tensor,
    scale: Tensor,
    *,
    pertoken_scale: Tensor | None = None,
    bias: Tensor | None = None,
    output_dtype: torch.dtype | None = None,
) -> Tensor:
    """An integer bias is added before the scales, and a floating one after."""
    require(x1.dtype == x2.dtype == torch.int8, "int8 on both sides")
    only(torch.float32, torch.bfloat16, scale_type=scale.dtype)
    product = x1.float() @ x2.float()
    if output_dtype == torch.int32:  # left for the next operator to scale
        only(None, pertoken_scale=pertoken_scale, bias=bias)
        return product.to(output_dtype)
    only(torch.float32, torch.bfloat16, torch.float16, output_dtype=output_dtype)
    if bias is not None and not bias.is_floating_point():
        product, bias = product + bias, None
    product = product * scale * (1 if pertoken_scale is None else pertoken_scale.unsqueeze(-1))
    return (product if bias is None else product + bias).to(output_dtype)


def _per_row(table: Tensor, counts: Tensor, rows: int) -> Tensor:
    """Each expert's row of `table` for each of its tokens, and zeros for the padding after them."""
    spread = table.reshape(len(counts), -1).repeat_interleave(counts, 0)
    return torch.cat([spread, spread.new_zeros(rows - len(spread), spread.shape[1])])


@operator()
def npu_dequant_swiglu_quant(
    x: Tensor,
    *,
    weight_scale: Tensor | None = None,
    activation_scale: Tensor | None = None,
    bias: Tensor | None = None,
    quant_scale: Tensor | None = None,
    quant_offset: Tensor | None = None,
    group_index: Tensor | None = None,
    activate_left: bool = False,
    quant_mode: int = 0,
) -> tuple[Tensor, Tensor]:
    only(None, bias=bias, quant_scale=quant_scale, quant_offset=quant_offset)
    only(1, activate_left=activate_left, quant_mode=quant_mode)
    require(x.dtype == torch.int32, "int32 products")
    assert weight_scale is not None and activation_scale is not None
    scales = weight_scale if group_index is None else _per_row(weight_scale, group_index, len(x))
    return npu_dynamic_quant(npu_swiglu(x * scales.float() * activation_scale.view(-1, 1)))


@operator("_C_ascend", name="npu_dequant_swiglu_quant")
def shared_expert_swiglu(
    x: Tensor,
    *,
    weight_scale: Tensor | None = None,
    activation_scale: Tensor | None = None,
    bias: Tensor | None = None,
    quant_scale: Tensor | None = None,
    quant_offset: Tensor | None = None,
    group_index: Tensor | None = None,
    activate_left: bool = True,
    quant_mode: int = 0,
    swiglu_mode: int = 0,
    clamp_limit: float = 0.0,
) -> tuple[Tensor, Tensor]:
    """The plugin's own build. With no limit, both of its modes are plain SwiGLU."""
    only(0, clamp_limit=clamp_limit)
    only(None, bias=bias, quant_scale=quant_scale, quant_offset=quant_offset)
    return npu_dequant_swiglu_quant(
        x,
        weight_scale=weight_scale,
        activation_scale=activation_scale,
        group_index=group_index,
        activate_left=activate_left,
        quant_mode=quant_mode,
    )
