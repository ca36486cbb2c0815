"""The 310P's attention for vision towers, in the form that can approximate. Here it is exact."""

from __future__ import annotations

import sys

import torch

from ... import trace


def _attend(kernel_type: int, **arguments: object) -> None:
    trace.record("npu._npu_flash_attention_unpad_v2", kernel_type=kernel_type)
    torch.ops.npu._npu_flash_attention_unpad(**arguments)


if hasattr(sys.modules["torch_npu"], "_npu_flash_attention_unpad_v2"):
    vars(sys.modules["torch_npu"])["_npu_flash_attention_unpad_v2"] = _attend
