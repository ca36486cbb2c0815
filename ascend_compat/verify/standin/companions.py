"""What else a working Ascend install provides: CANN's packages, torchair, and the products of the plugin's build."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

import torch

from .surface import module, nothing, open_module, unimplemented

_EXTENSION = ("init_module", "python_create_and_map", "python_unmap_and_release")

#: The modules that building the plugin for an Atlas A2 adds to its package.
_BUILT: dict[str, dict[str, object]] = {
    "vllm_ascend._build_info": {
        "__device_type__": "A2",
        "__soc_version__": "ASCEND910B1",
        "__sleep_mode_enabled__": False,
    },
    # Its operators are in ops/, under the namespace _C_ascend.
    "vllm_ascend.vllm_ascend_C": {name: unimplemented(f"vllm_ascend_C.{name}") for name in _EXTENSION},
}


class BuildProducts:
    """Imports the modules of `_BUILT`, so that nothing is written into the plugin's folder."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _BUILT else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, made: ModuleType) -> None:
        vars(made).update(_BUILT[made.__name__])


def _graph_compilers() -> None:
    """Importable, since the plugin imports them at start-up. Graph mode itself needs hardware."""
    module("torchair", "CompilerConfig", "get_npu_backend", "register_replacement", patch_for_hcom=nothing)
    module("torchair.core")
    module("torchair.core._concrete_graph", "_is_symlist")
    module("torchair.npu_fx_compiler", "_unpack_meta_list")
    module("torchair.ops", "NpuStreamSwitch", "npu_wait_tensor")
    module("torchair.scope", "npu_stream_switch", "npu_wait_tensor", "super_kernel")


# The index's torchvision is built for CUDA. Beside a CPU torch its extension does not load, and its Python
# half, which vLLM imports, then fails for want of these schemas. They last as long as this object.
_TORCHVISION = torch.library.Library("torchvision", "FRAGMENT")


def install() -> None:
    sys.meta_path.insert(0, BuildProducts())
    module("acl")
    module("acl.rt", "memcpy")
    module("fla_npu")
    module("fla_npu.ops")
    open_module("fla_npu.ops.ascendc")
    _graph_compilers()
    if torch.version.cuda is None and sys.platform == "linux":
        for name in ("nms", "qnms"):
            _TORCHVISION.define(f"{name}(Tensor dets, Tensor scores, float iou_threshold) -> Tensor")
