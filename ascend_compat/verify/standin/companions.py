"""What else an Ascend install provides: CANN's packages, torchair, and what building the plugin adds."""

from __future__ import annotations

import importlib.metadata
import sys
from pathlib import Path

import torch

from . import pools
from .surface import importable, module, nothing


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
        __sleep_mode_enabled__=True,
    )
    importable(
        "vllm_ascend.vllm_ascend_C",
        init_module=pools.init_module,
        python_create_and_map=pools.python_create_and_map,
        python_unmap_and_release=pools.python_unmap_and_release,
    )


class _Options:
    """A tree of torchair's options, none of which changes a result."""

    def __getattr__(self, name: str) -> _Options:
        return self


def _as_traced(graph: torch.fx.GraphModule, example_inputs: object) -> torch.fx.GraphModule:
    graph.recompile()  # the plugin has edited its outputs
    return graph


def _graph_compilers() -> None:
    """torchair runs the traced graph as it is. The fusions that the plugin offers it are not applied."""
    module(
        "torchair",
        CompilerConfig=_Options,
        get_npu_backend=lambda compiler_config: _as_traced,
        register_replacement=nothing,
        patch_for_hcom=nothing,
    )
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


def install() -> None:
    _build_products()
    module("acl")
    module("acl.rt", memcpy=pools.memcpy)
    _graph_compilers()
    _audio_packages()
