"""Carries the shims to Ray's workers, which are children of a raylet and inherit nothing from the launch.

vLLM copies its variables to a worker only after the worker has imported it. An actor's `runtime_env` is set
before its Python starts, so `ascend_compat.pth` sees it. All of vLLM's executors make their actors through
the one method wrapped here.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import Any

from ascend_compat.apply import notice
from ascend_compat.apply.hook import ROOTS
from ascend_compat.declare.actions import Wrap
from ascend_compat.errors import CompatError
from ascend_compat.resolve import evidence
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.locate import find_package
from ascend_compat.support.assessment import Assessment, assess, skipped
from ascend_compat.switches import FOLDER, shims_folder

Facts = dict[str, str]


def action(pair: Assessment) -> Wrap:
    checked: set[str] = set()

    def create(original: Callable[..., Any], actor: Any, *args: Any, **options: Any) -> Any:
        if any(
            base.__module__.partition(".")[0] in ROOTS
            for base in actor.__ray_metadata__.modified_class.__mro__
        ):
            options["runtime_env"] = _with_shims(options.get("runtime_env") or {})
            if nodes := _nodes(options) - checked:
                _require_same(_facts(pair), nodes, options["runtime_env"])
                checked.update(nodes)
        return original(actor, *args, **options)

    return Wrap("ray.actor:ActorClass._remote", around=create)


def _with_shims(given: dict[str, Any]) -> Any:
    """The launch's switches replace whatever a node's `ray start` had."""
    from ray.runtime_env import RuntimeEnv

    names = ("ASCEND_COMPAT_SKIP", "ASCEND_COMPAT_STRICT", "ASCEND_COMPAT_ALLOW", notice.SAID, notice.ACTED)
    believed = {"VLLM_VERSION": os.environ["VLLM_VERSION"]} if "VLLM_VERSION" in os.environ else {}
    ours = {"ASCEND_COMPAT": "1", **{name: os.environ.get(name, "") for name in names}, **believed}
    ours[FOLDER] = shims_folder()
    return RuntimeEnv(**{**given, "env_vars": {**(given.get("env_vars") or {}), **ours}})


def _nodes(options: dict[str, Any]) -> set[str]:
    """The nodes of the actor's placement group. vLLM puts every worker in one."""
    import ray

    group = getattr(options.get("scheduling_strategy"), "placement_group", None)
    if group is None:
        return set()
    while not group.wait(10):
        notice.say("waiting for Ray to place vLLM's workers. `ray status` shows what is free.")
    return set(ray.util.placement_group_table(group)["bundles_to_node_id"].values())


def _facts(pair: Assessment) -> Facts:
    """What must be the same on every node. Labels such as +empty may differ."""
    facts = {
        title: f"{install} (code {evidence.fingerprint(install.path)})"
        for title, install in (("vLLM", pair.vllm), ("vllm-ascend", pair.plugin))
    }
    facts["VLLM_VERSION"] = pair.believes or os.environ.get("VLLM_VERSION", "unset")
    return {**facts, "shims": f"{len(pair.shims)} (code {fingerprint(pair.shims)})"}


def facts_of_this_node() -> Facts:
    """Runs in a Ray task. Other releases of this library call it by this name."""
    installs = []
    for name in ROOTS:
        path = find_package(name)
        if not (path and (path / "__init__.py").is_file()):
            return {"error": f"it has no {name}"}
        installs.append(identify(path))
    return _facts(assess(installs[0], installs[1], skip=skipped()))


def _require_same(ours: Facts, nodes: set[str], runtime_env: dict[str, Any]) -> None:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    def ask() -> Any:  # a nested function is sent as code, so it runs where this library is missing
        if "ascend_compat" not in sys.modules:
            return {"error": f"ascend-compat is not installed in its Python, {sys.executable}"}
        from ascend_compat.apply.ray_workers import facts_of_this_node

        return facts_of_this_node()

    task = ray.remote(num_cpus=0, runtime_env=runtime_env)(ask)
    answers = {
        node: task.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node, soft=False)).remote()
        for node in sorted(nodes)
    }
    names = {
        each["NodeID"]: f"{each['NodeManagerAddress']} ({each['NodeManagerHostname']})"
        for each in ray.nodes()
    }
    complaints = []
    for node, answer in answers.items():
        try:
            theirs = ray.get(answer)
        except ray.exceptions.RayError as error:
            theirs = {"error": f"it could not say what it has: {getattr(error, 'cause', error)}"}
        if difference := _difference(ours, theirs):
            complaints.append(f"Ray node {names[node]} differs from this one: {difference}.")
    if complaints:
        raise CompatError(
            f"{' '.join(complaints)} Install the same vLLM, vllm-ascend and ascend-compat on every node, and "
            "restart Ray there. `ascend-compat doctor` shows what a node has."
        )


def _difference(ours: Facts, theirs: Facts) -> str | None:
    """The first only, since the later facts follow from the earlier."""
    unequal = (
        f"it has {key} {theirs.get(key)}, not {ours[key]}" for key in ours if theirs.get(key) != ours[key]
    )
    return theirs.get("error") or next(unequal, None)
