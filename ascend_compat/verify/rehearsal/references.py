"""The pairs that can say what a model should generate, best first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from packaging.version import Version

from ascend_compat.declare.probes import Has
from ascend_compat.resolve import probe
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.launch import Launcher
from ascend_compat.verify.models import SHIMS_OFF
from ascend_compat.verify.native import Native


@dataclass(frozen=True)
class Reference:
    launcher: Launcher
    samples_alike: bool
    """Another release of the plugin may draw other tokens from one seed."""


def references(pair: Launcher, architecture: str) -> Iterator[Reference]:
    """Each is built when it is asked for. A native pair has none: it would be compared with itself."""
    plugin, vllm = identify(pair.env.plugin.package_dir), identify(pair.env.vllm.package_dir)
    if plugin.written_for:
        native = Native(pair).launcher
        if native.env.python == pair.env.python:
            return
        if _has_model(native.env, architecture) or not _has_model(pair.env, architecture):
            yield Reference(replace(native, variables={**pair.variables, **native.variables}), True)
    if fitting := [name for name, each in load_matrix().plugins.items() if each.vllm == vllm.release]:
        env = environment(max(fitting, key=Version), pair.env.vllm)
        yield Reference(replace(pair, env=env, variables={**pair.variables, **SHIMS_OFF}), False)


def _has_model(env: Environment, architecture: str) -> bool:
    listed = Has("vllm.model_executor.models.registry", f'"{architecture}"')
    added = Has("vllm_ascend.models", f'"{architecture}"')
    return probe.hold([listed], "vllm", env.vllm.package_dir) or probe.hold(
        [added], "vllm_ascend", env.plugin.package_dir
    )
