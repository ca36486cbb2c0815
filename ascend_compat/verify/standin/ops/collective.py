"""Products that are fused with communication."""

from __future__ import annotations

import torch
import torch.distributed as dist
from torch import Tensor

from ..surface import only, operator, require


@operator()
def npu_mm_reduce_scatter_base(
    input: Tensor,
    x2: Tensor,
    hcom: str,
    world_size: int,
    *,
    reduce_op: str = "sum",
    bias: Tensor | None = None,
    x1_scale: Tensor | None = None,
    x2_scale: Tensor | None = None,
    comm_turn: int = 0,
    output_dtype: torch.dtype | None = None,
    comm_mode: str | None = None,
) -> Tensor:
    """The ranks' products are summed, and each keeps its share of the rows."""
    only("sum", reduce_op=reduce_op)
    only(None, bias=bias, x1_scale=x1_scale)
    require(len(input) % world_size == 0, "rows that divide among the ranks")
    require((input.dtype == torch.int8) == (x2_scale is not None), "a scale with int8, and none without")
    product = input.float() @ x2.float() * (1 if x2_scale is None else x2_scale)
    group = dist.distributed_c10d._resolve_process_group(hcom)
    dist.all_reduce(product, group=group)
    return product.chunk(world_size)[group.rank()].to(output_dtype or input.dtype, copy=True)
