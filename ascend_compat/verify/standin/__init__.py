"""A CPU stand-in for `torch_npu`: enough of it for the plugin's real code to run.

The environments of `verify` link this folder under the name `torch_npu`, and it loads under no other.
Whatever it does not implement raises.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from typing import Any


def _refuse_to_shadow() -> None:
    if __name__ != "torch_npu":
        raise ImportError("the CPU stand-in loads only inside the environments of `ascend-compat verify`")
    for entry in sys.path:
        spec = importlib.machinery.PathFinder.find_spec("torch_npu", [entry])
        if spec and spec.origin and not os.path.samefile(spec.origin, __file__):
            raise ImportError(
                f"the CPU stand-in would hide the torch-npu in {entry}: use `verify --device npu`"
            )


def _autoload() -> None:
    """Called by `import torch`, as the real package's is. It must exist before we import torch ourselves."""


_refuse_to_shadow()
os.environ["TRITON_INTERPRET"] = "1"  # read as triton is imported, which torch's compiler does

from . import companions, device, distributed, mooncake, npu_api, ops, stateless, xlite  # noqa: E402
from .surface import StandInAttributeError, unimplemented  # noqa: E402

__version__ = "0+standin"


def __getattr__(name: str) -> Any:
    # transformers and the plugin import operators that they may never call.
    if name.startswith(("npu_", "_npu_")):
        return unimplemented(f"torch_npu.{name}")
    raise StandInAttributeError(f"the CPU stand-in has no torch_npu.{name}")


globals().update(ops.publish(), **npu_api.CONSTANTS)
device.install(npu_api.install())
distributed.install()
companions.install()
for _library in (mooncake, stateless, xlite):
    _library.install()
if importlib.util.find_spec("triton"):
    from . import triton_interpreter

    triton_interpreter.install()
