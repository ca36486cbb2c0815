"""What else an Ascend install provides: CANN's packages, torchair, and what building the plugin adds."""

from __future__ import annotations

import importlib.metadata
import sys
from pathlib import Path

import torch

from .surface import importable, module, nothing, open_module


def _device_type() -> str:
    """One release of the plugin calls the A2 by the name of its chip."""
    files = (Path(folder, "vllm_ascend", "utils.py") for folder in sys.path)
    source = next((file.read_bytes() for file in files if file.is_file()), b"")
    return "_910B" if b"_910B = " in source else "A2"


def _build_products() -> None:
    """As built for an Atlas A2. The extension's operators are in ops/, under the namespace _C_ascend."""
    importable(
        "vllm_ascend._build_info",
        __device_type__=_device_type(),
        __soc_version__="ASCEND910B1",
        __sleep_mode_enabled__=False,
    )
    importable(
        "vllm_ascend.vllm_ascend_C", "init_module", "python_create_and_map", "python_unmap_and_release"
    )


def _graph_compilers() -> None:
    """Importable, since the plugin imports them at start-up. Graph mode itself needs hardware."""
    module("torchair", "CompilerConfig", "get_npu_backend", "register_replacement", patch_for_hcom=nothing)
    module("torchair.core")
    module("torchair.core._concrete_graph", "_is_symlist")
    module("torchair.fx_summary")
    module("torchair.npu_fx_compiler", "_unpack_meta_list", "_NpuGraphConverter")
    module("torchair.ops", "NpuStreamSwitch", "npu_wait_tensor")
    module("torchair.scope", "npu_stream_switch", "npu_wait_tensor", "super_kernel")


def _audio_packages() -> None:
    """For two audio models, but vLLM 0.17 imports them with every processor."""
    if importlib.metadata.version("transformers").startswith("4."):  # 5 takes an importable one for real
        importable("kaldi_native_fbank")
        for name in ("torchaudio", "torchaudio.compliance", "torchaudio.compliance.kaldi"):
            importable(name)


# The index's torchvision is built for CUDA. Beside a CPU torch its extension does not load, and its Python
# half, which vLLM imports, then fails for want of these schemas. They last as long as this object.
_TORCHVISION = torch.library.Library("torchvision", "FRAGMENT")


def install() -> None:
    _build_products()
    module("acl")
    module("acl.rt", "memcpy")
    module("fla_npu")
    module("fla_npu.ops")
    open_module("fla_npu.ops.ascendc")
    _graph_compilers()
    _audio_packages()
    if torch.version.cuda is None and sys.platform == "linux":
        for name in ("nms", "qnms"):
            _TORCHVISION.define(f"{name}(Tensor dets, Tensor scores, float iou_threshold) -> Tensor")
