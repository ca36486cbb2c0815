"""Prints, as a last line of JSON, what torch-npu says of this machine's cards."""

from __future__ import annotations

import importlib
import json
import os
from importlib import metadata

VISIBLE = "ASCEND_RT_VISIBLE_DEVICES"


def survey() -> dict[str, object]:
    import torch

    importlib.import_module("torch_npu")
    numbers = [each.strip() for each in os.environ.get(VISIBLE, "").split(",") if each.strip()]
    count = min(torch.npu.device_count(), len(numbers)) if numbers else torch.npu.device_count()
    memory = []
    for index in range(count):
        torch.npu.set_device(index)
        memory.append(torch.npu.mem_get_info())
    names = ("torch", "torch-npu", "transformers", "triton-ascend")
    return {
        "soc": torch.npu.get_soc_version() if count else 0,
        "numbers": numbers[:count] or list(map(str, range(count))),
        "memory": memory,
        "versions": {name: each.version for name in names for each in metadata.distributions(name=name)},
    }


if __name__ == "__main__":
    print(json.dumps(survey()))
