"""Opaque operators for four-bit and MX weights, where torch-npu does not give the shapes of their results."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from ..opaque import made_up, opaque
from ..surface import only, require


def _int8(rows: Sequence[int], width: int) -> tuple[Tensor, Tensor]:
    """Values of eight bits, with one scale for each row."""
    return made_up((*rows, width), torch.int8), made_up(rows)


def _mx(rows: Sequence[int], width: int, dtype: torch.dtype = torch.float8_e4m3fn) -> tuple[Tensor, Tensor]:
    """Floating values, with a power of two for every 32 of them. The powers come in pairs."""
    return made_up((*rows, width), dtype), made_up((*rows, (width + 63) // 64, 2), torch.float8_e8m0fnu)


def _first_expert(weights: Tensor | Sequence[Tensor]) -> Tensor:
    """The experts are the rows of one tensor, or the members of a list."""
    return weights[0]


@opaque("_C_ascend")
def grouped_matmul_swiglu_quant_v2(
    x: Tensor, weight_scale: Sequence[Tensor], group_list: Tensor
) -> tuple[Tensor, Tensor]:
    require(
        x.dtype == torch.int8 and group_list.dtype == torch.int64, "int8 tokens and a group list of int64"
    )
    return _int8(x.shape[:1], weight_scale[0].shape[-1] // 2)


@opaque("_C_ascend")
def npu_rms_norm_dynamic_quant(x: Tensor) -> tuple[Tensor, Tensor]:
    return _int8(x.shape[:-1], x.shape[-1])


@opaque("_C_ascend", "dequant_situ_quant", "npu_dequant_swiglu_quant")
def gated_to_int8(x: Tensor) -> tuple[Tensor, Tensor]:
    return _int8(x.shape[:-1], x.shape[-1] // 2)


@opaque(
    "_C_ascend", "grouped_matmul_swiglu_quant_weight_nz", "grouped_matmul_swiglu_quant_weight_nz_tensor_list"
)
def experts_with_a_limit(x: Tensor, weight_scale: Tensor | Sequence[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    return *_int8(x.shape[:1], _first_expert(weight_scale).shape[-1] // 2), made_up((0,))


@opaque("_C_ascend")
def gmm_dequant_situ_quant(x: Tensor, weight: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """An int32 holds eight weights, and the gate halves the width."""
    return _int8(x.shape[:1], weight[0].shape[1] * 4)


@opaque(
    "_C_ascend",
    *(f"gmm1_situ_quant{form}" for form in ("", ".list", "_weight_nz", "_weight_nz.list")),
)
def situ_experts(x: Tensor, weight_scale: Tensor | Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    return _int8(x.shape[:1], _first_expert(weight_scale).numel() // 2)


@opaque(
    "_C_ascend",
    *(f"grouped_matmul_situ_quant{form}" for form in ("", ".list", "_weight_nz", "_weight_nz.list")),
)
def situ_experts_in_mx(x: Tensor, weight: Tensor | Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """A byte holds two weights, and the gate halves the width."""
    return _mx(x.shape[:1], _first_expert(weight).numel() // x.shape[1])


@opaque("_C_ascend")
def situ_mx_quant(x: Tensor, dst_type: int) -> tuple[Tensor, Tensor]:
    """`dst_type` is one of CANN's numbers for types."""
    return _mx(x.shape[:-1], x.shape[-1] // 2, torch.float8_e5m2 if dst_type == 35 else torch.float8_e4m3fn)


@opaque("_C_ascend")
def gmm_swiglu_oai_mx_quant(x: Tensor, weight: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    if x.dtype not in (torch.uint8, torch.float4_e2m1fn_x2):
        return _mx(x.shape[:1], weight[0].shape[2] // 2)
    width = weight[0].shape[1] // 2
    return made_up((x.shape[0], width // 2), torch.float4_e2m1fn_x2), _mx(x.shape[:1], width)[1]


@opaque("_C_ascend")
def npu_swiglu_group_quant(
    x: Tensor, dst_type: torch.dtype, quant_mode: int, ue8m0_scale: bool
) -> tuple[Tensor, Tensor, Tensor]:
    """Mode 2 is MX. The others have a scale for every 128 values."""
    require(x.dtype in (torch.float16, torch.bfloat16) and quant_mode in (1, 2, 3), "16 bits, in mode 1 to 3")
    rows, width = x.shape[:-1], x.shape[-1] // 2
    values, scales = _mx(rows, width, dst_type if dst_type == torch.float8_e5m2 else torch.float8_e4m3fn)
    if quant_mode != 2:
        kind = torch.float8_e8m0fnu if quant_mode == 3 and ue8m0_scale else torch.float32
        scales = made_up((*rows, (width + 127) // 128), kind)
    return values, scales, made_up(values, x.dtype)


@opaque()
def npu_format_cast(input: Tensor) -> Tensor:
    """With `customize_dtype` or `input_dtype`, the card lays out the bytes as those of another type."""
    return input


@opaque()
def npu_grouped_matmul(
    x: Sequence[Tensor],
    weight: Sequence[Tensor],
    scale: Sequence[Tensor] | None,
    antiquant_scale: Sequence[Tensor] | None,
    output_dtype: torch.dtype | None,
) -> list[Tensor]:
    """torch-npu's own shapes refuse FP8 tokens with FP4 experts. The scales tell a packed weight's width."""
    only(1, tensors_of_tokens=len(x))
    widths = (antiquant_scale or scale or weight)[0].shape
    in_pairs = len(widths) == 4
    return [made_up((len(x[0]), widths[-2] if in_pairs else widths[-1]), output_dtype or x[0].dtype)]
