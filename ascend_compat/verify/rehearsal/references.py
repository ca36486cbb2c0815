"""What can say what a model should generate."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from packaging.version import Version

from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources.registry import architectures, plugins_architectures
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.launch import Launcher
from ascend_compat.verify.models import AS_REFERENCE, NO_PLUGIN
from ascend_compat.verify.native import Native

NEWEST_TRANSFORMERS = "5.27.1"


@dataclass(frozen=True)
class Reference:
    launcher: Launcher
    samples_alike: bool
    """Another release of the plugin may draw other tokens from one seed."""


def native_pairs(pair: Launcher, architecture: str) -> Iterator[Reference]:
    """The plugin's, then this vLLM's. Each is built when it is asked for. A native pair has none."""
    plugin, vllm = identify(pair.env.plugin.package_dir), identify(pair.env.vllm.package_dir)
    if plugin.written_for:
        native = Native(pair).launcher
        if native.env.python == pair.env.python:
            return
        if _has_model(native.env, architecture) or not _has_model(pair.env, architecture):
            yield Reference(replace(native, variables={**pair.variables, **native.variables}), True)
    if fitting := [name for name, each in load_matrix().plugins.items() if each.vllm == vllm.release]:
        yield _of_another_plugin(pair, environment(max(fitting, key=Version), pair.env.vllm))


def later_pair(pair: Launcher, architecture: str) -> Iterator[Reference]:
    """For a new model on a vLLM that no plugin was released for: the next native pair."""
    release, plugins = identify(pair.env.vllm.package_dir).release, load_matrix().plugins
    by_vllm = {Version(str(plugins[name].vllm)): name for name in sorted(plugins, key=Version)}
    later = [each for each in by_vllm if release and each >= Version(release)]
    if later and str(min(later)) != release and not _has_model(Native(pair).launcher.env, architecture):
        yield _of_another_plugin(pair, environment(by_vllm[min(later)], str(min(later))))


def only_transformers(pair: Launcher, *, newest: bool) -> Launcher:
    """Neither the stand-in nor shims load there. The plugin's own transformers may lack a new model."""
    env = pair.env
    if newest:
        env = environment(env.plugin, env.vllm, transformers=NEWEST_TRANSFORMERS)
    return replace(pair, env=replace(env, variables={**env.variables, **NO_PLUGIN}), variables=NO_PLUGIN)


def _of_another_plugin(pair: Launcher, env: Environment) -> Reference:
    return Reference(replace(pair, env=env, variables={**pair.variables, **AS_REFERENCE}), False)


def _has_model(env: Environment, architecture: str) -> bool:
    return architecture in {
        *architectures(env.vllm.package_dir),
        *plugins_architectures(env.plugin.package_dir),
    }
