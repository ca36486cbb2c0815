"""The graph compilers torchair and npugraph_ex. Both run the traced graph as it is, without their fusions.

npugraph_ex also gives the graph as Python source, which the plugin stores and a later start loads.
"""

from __future__ import annotations

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from torch.fx import GraphModule
from torch.fx.graph_module import _format_import_block, _forward_from_src
from torch.package import sys_importer

from . import trace
from .surface import module, nothing, refuse


class _Options:
    """A tree of options, none of which changes a result."""

    def __getattr__(self, name: str) -> _Options:
        return self


def _as_traced(graph: GraphModule, example_inputs: object) -> GraphModule:
    graph.recompile()  # the plugin has edited its outputs
    return graph


class _CompiledFxGraph:
    def __init__(self, graph: GraphModule) -> None:
        self._graph = graph

    def __call__(self, *args: object) -> Any:
        return self._graph(*args)

    def get_code(self) -> str:
        code = self._graph.graph.python_code("self")
        return f"{_format_import_block(code.globals, sys_importer)}\n{code.src}"

    @staticmethod
    def load_artifacts(artifacts: Any) -> Callable[..., Any]:
        forward = _forward_from_src(artifacts.py_code, {})

        def run_reloaded_graph(*args: object) -> Any:
            return forward(_NoConstants(), *args)

        return run_reloaded_graph


class _NoConstants:
    """Takes the place of the graph's module, which the source does not hold."""

    def __getattr__(self, name: str) -> None:
        refuse(f"reloading a compiled graph that has constants or subgraphs, such as {name}")


class _NpuFxCompiler:
    def _get_compiled_gm(self, graph: GraphModule, example_inputs: object) -> _CompiledFxGraph:
        """The plugin wraps this method to store the graph."""
        trace.record_compilation("npugraph_ex.compile")
        return _CompiledFxGraph(_as_traced(graph, example_inputs))


def _shared_modules(package: str, backend: Callable[..., Any], **compiler: object) -> None:
    module(
        package,
        CompilerConfig=_Options,
        get_npu_backend=lambda compiler_config: backend,
        register_replacement=nothing,
        patch_for_hcom=nothing,
    )
    module(f"{package}.core")
    module(f"{package}.core._concrete_graph", "_is_symlist")
    module(f"{package}.npu_fx_compiler", "_unpack_meta_list", "_NpuGraphConverter", **compiler)


def _by_torchair(graph: GraphModule, example_inputs: object) -> GraphModule:
    trace.record_compilation("torchair.compile")
    return _as_traced(graph, example_inputs)


def install() -> None:
    _shared_modules("torchair", _by_torchair)
    module("torchair.fx_summary")
    module("torchair.ops", "NpuStreamSwitch", "npu_wait_tensor")
    module("torchair.scope", "npu_stream_switch", "npu_wait_tensor", "super_kernel")
    _shared_modules(
        "npugraph_ex",
        lambda graph, example_inputs: _NpuFxCompiler()._get_compiled_gm(graph, example_inputs),
        _NpuFxCompiler=_NpuFxCompiler,
        _CompiledFxGraph=_CompiledFxGraph,
        _CompiledFxArtifacts=SimpleNamespace,
    )
    module("npugraph_ex.configs")
    module("npugraph_ex.configs.compiler_config", _process_kwargs_options=nothing)
    module("npugraph_ex._acl_concrete_graph")
    module(
        "npugraph_ex._acl_concrete_graph.static_kernel",
        "compile_static_kernel",
        _set_static_kernel_blacklist=nothing,
        uninstall_static_kernel=nothing,
    )
