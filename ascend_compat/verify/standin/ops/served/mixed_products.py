"""The plugin's context parallelism multiplies float32 by bfloat16 on a card. A CPU wants one type."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from ... import trace

_bmm = torch.bmm


def _bmm_of_any_types(left: Tensor, right: Tensor, **options: Any) -> Tensor:
    if (left.dtype, right.dtype) == (torch.float32, torch.bfloat16):
        trace.modules.add(__name__)
        right = right.to(left.dtype)
    return _bmm(left, right, **options)


torch.bmm = _bmm_of_any_types
