"""What the real packages say of their operators. `verify/schemas.py` puts the files on sys.path."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

#: torch-npu's numbers for types. An operator takes one wherever its schema has an `int` for a type.
_CODES = {
    "int4": 285,
    "hifloat8": 290,
    "float8_e5m2": 291,
    "float8_e4m3fn": 292,
    "float8_e8m0fnu": 293,
    "float4_e2m1fn_x2": 296,
    "float4_e1m2fn_x2": 297,
}
_CANN = "9.2.0"
#: The lines of torch-npu's file of shapes that need the real package, or that register with torch.
_SET_UP = re.compile(r"^(from torch|import torch_npu|\w+ = Library\(|has_side_effect\().*", re.MULTILINE)


def _read(name: str) -> str:
    files = (Path(folder, name) for folder in sys.path)
    return next(file for file in files if file.is_file()).read_text(encoding="utf-8")


def schemas() -> dict[str, dict[str, list[str]]]:
    """Return namespace of `torch.ops` -> name -> the schemas of its overloads, on the chip that is played."""
    chip = os.environ.get("_ASCEND_COMPAT_CHIP", "A2")
    listed = json.loads(_read("torch_npu_schemas.json"))
    listed["_C_ascend"] = json.loads(_read("vllm_ascend_schemas.json"))[chip]
    named: dict[str, dict[str, list[str]]] = {namespace: {} for namespace in listed}
    for namespace, texts in listed.items():
        for text in texts:
            named[namespace].setdefault(re.split(r"[.( ]", text, maxsplit=1)[0], []).append(text)
    return named


@cache
def torch_npu_shapes() -> dict[str, Callable[..., Any]]:
    """Return torch-npu's own functions for `torch.ops.npu` on meta tensors, which check its limits too."""
    found: dict[str, Callable[..., Any]] = {}

    def collect(library: dict[str, Callable[..., Any]], name: str) -> Callable[..., Any]:
        return lambda function: library.setdefault(name, function)

    utilities = SimpleNamespace(_is_gte_cann_version=lambda version, module: True)
    names = {
        "impl": collect,
        "m": found,
        "m_aten": {},
        "torch_npu": SimpleNamespace(**_CODES, uint8=torch.uint8, npu=SimpleNamespace(utils=utilities)),
        "ErrCode": SimpleNamespace(**dict.fromkeys(["PARAM", "TYPE", "VALUE", "NOT_SUPPORT"])),
        "ops_error": lambda code: "",
        "get_cann_version": lambda: _CANN,
        "get_soc_version": torch.npu.get_soc_version,
    }
    exec(compile(_SET_UP.sub("", _read("torch_npu_shapes.txt")), "torch-npu's output shapes", "exec"), names)
    return found
