"""The pairs that a run is compared with. Each launch of one is made once, and then cached.

Shims are on there too, since some of them repair a fault that a native pair has.
"""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace

from packaging.version import Version

from ascend_compat.command.words import exported
from ascend_compat.declare.difference import Difference
from ascend_compat.declare.probes import Has
from ascend_compat.resolve import own_code, probe
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.selection import is_native
from ascend_compat.sources import git
from ascend_compat.sources.registry import architectures, plugins_architectures
from ascend_compat.support.assessment import assess
from ascend_compat.switches import FOLDER
from ascend_compat.verify.calls.declared import declared_between
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.launch import Job, Launched, Launcher
from ascend_compat.verify.layers import digest
from ascend_compat.verify.models import AS_REFERENCE, content, recalled, remembered

_V1_RUNNER = Has("vllm.v1.worker.gpu_model_runner")
_NO_ASYNC_PIPELINE = Has("vllm.config.vllm", "pipeline parallelism with async scheduling")
# Making an environment checks each of its 50,000 files, and every step asks for its reference.
_environment = functools.cache(environment)


@dataclass(frozen=True)
class Reference:
    launcher: Launcher
    same_plugin: bool
    """Only the same release of the plugin makes the same device calls, and draws the same samples."""
    declared: Mapping[str, Difference] = field(default_factory=dict)
    """The harmless differences between its vLLM and the pair's."""
    waits_in_pipelines: bool = False
    """True if the pair's vLLM, unlike this one, turns async scheduling off in a pipeline of V1 runners."""
    recorded: Launched | None = None
    """A baseline from real cards, which takes the place of a launch."""
    name: str | None = None

    @property
    def label(self) -> str:
        return self.name or self.launcher.env.label

    def in_the_same_mode(self, job: Job) -> Job:
        """Return the job with the settings that make this pair schedule it as the other does."""
        is_v2 = {**job.variables, **self.launcher.variables}.get("VLLM_USE_V2_MODEL_RUNNER") == "1"
        if self.waits_in_pipelines and int(job.engine.get("pipeline_parallel_size", 1)) > 1 and not is_v2:
            return replace(job, engine={"async_scheduling": False, **job.engine})
        return job


def native_pair(pair: Launcher) -> Reference | None:
    """Return the plugin on its own vLLM, or None if it was written for no known release.

    On real cards it is None too: the machine may have no way to fetch that vLLM, so a baseline stands for it.
    """
    plugin, vllm = identify(pair.env.plugin.package_dir), identify(pair.env.vllm.package_dir)
    if not (release := plugin.written_for) or pair.env.machine:
        return None
    # A commit of the plugin's main is native to its pin too, and there it takes the same branches as on main.
    follows_main = not (plugin.release or plugin.fork_of or vllm.release == release)
    pin = git.ancestor(pair.env.vllm.git, plugin.pin) if follows_main else None
    env = _environment(pair.env.plugin, pair.env.native_vllm or pin or release, chip=pair.env.chip)
    # Where vLLM has only the V2 runner left, so has the reference: the two runners sample differently.
    theirs, ours = env.vllm.package_dir, pair.env.vllm.package_dir
    only_v2 = probe.hold([_V1_RUNNER], "vllm", theirs) and not probe.hold([_V1_RUNNER], "vllm", ours)
    runner = {"VLLM_USE_V2_MODEL_RUNNER": "1"} if only_v2 else {}
    waited, waits = (probe.hold([_NO_ASYNC_PIPELINE], "vllm", tree) for tree in (theirs, ours))
    return Reference(
        replace(pair, env=env, variables={**AS_REFERENCE, **runner}),
        same_plugin=True,
        declared=declared_between(release, vllm.release, env.chip),
        waits_in_pipelines=waits and not waited,
    )


def is_a_reference(pair: Launcher) -> bool:
    """Return whether this is a native pair, with all of its repairs."""
    variables = {**pair.env.variables, **pair.variables}
    if variables.get("ASCEND_COMPAT") == "0" or variables.get("ASCEND_COMPAT_SKIP") or variables.get(FOLDER):
        return False
    plugin, vllm = identify(pair.env.plugin.package_dir), identify(pair.env.vllm.package_dir)
    if not (plugin.release or plugin.fork_of or vllm.release):  # two commits of main
        return is_native(vllm, plugin)
    # On real cards, the user's own build of that release is what a move starts from, even if it is patched.
    return (vllm.exact or bool(pair.env.machine)) and plugin.written_for == vllm.release


def pair_of_this_vllm(pair: Launcher) -> Iterator[Reference]:
    """Yield the release of the plugin that is native to the pair's vLLM, if there is one."""
    release = identify(pair.env.vllm.package_dir).release
    if fitting := [name for name, each in load_matrix().plugins.items() if each.vllm == release]:
        yield _of_another_plugin(pair, max(fitting, key=Version), str(release))


def next_native_pair(pair: Launcher) -> Iterator[Reference]:
    """For a vLLM that no plugin was released for, yield the next native pair."""
    release, plugins = identify(pair.env.vllm.package_dir).release, load_matrix().plugins
    by_vllm = {Version(str(plugins[name].vllm)): name for name in sorted(plugins, key=Version)}
    later = [each for each in by_vllm if release and each >= Version(release)]
    if later and str(min(later)) != release:
        yield _of_another_plugin(pair, by_vllm[min(later)], str(min(later)))


def _of_another_plugin(pair: Launcher, plugin: str, vllm: str) -> Reference:
    env = environment(plugin, vllm, chip=pair.env.chip)
    return Reference(replace(pair, env=env, variables=AS_REFERENCE), False)


def has_model(env: Environment, architecture: str) -> bool:
    known = {*architectures(env.vllm.package_dir), *plugins_architectures(env.plugin.package_dir)}
    return architecture in known


def launch_or_recall(reference: Launcher, job: Job) -> Launched:
    if (key := _key(reference, job)) and (kept := recalled(key)):
        return Launched(kept)
    launched = reference.launch(job)
    keep(reference, job, launched)
    return launched


def keep(reference: Launcher, job: Job, launched: Launched) -> None:
    """Cache a launch in which every step answered."""
    whole = all(isinstance(record, dict) and "outputs" in record for record in launched.records.values())
    if whole and (key := _key(reference, job)):
        remembered(key, lambda: launched.records)


def _key(reference: Launcher, job: Job) -> str | None:
    """Return a digest of everything that decides what the launch does, or None if that is not known."""
    env = reference.env
    if job.inputs is None or env.device != "cpu":
        return None
    variables = {**job.variables, **reference.variables, **AS_REFERENCE}
    described = json.dumps(asdict(replace(job, inputs=None, variables=variables)), sort_keys=True)
    for path in job.inputs:  # a command's model is in another folder each time
        described = described.replace(json.dumps(str(path))[1:-1], "") + content(path)
    code = content(env.plugin.package_dir, "*.py"), _own_code(job)
    with exported({FOLDER: ""}):  # a reference runs without the user's shims
        shims = fingerprint(assess(identify(env.vllm.package_dir), identify(env.plugin.package_dir)).shims)
    return f"native-{digest(described, env.vllm.package_dir, env.layers, env.chip or 'A2', code, shims)}"


def _own_code(job: Job) -> list[str]:
    """Return the digests of our code that a launch could run, apart from its shims and its features."""
    parts = [own_code.ENGINE, own_code.STAND_IN, own_code.OPERATORS, own_code.LIBRARIES, own_code.RAY]
    of_commands = [own_code.REHEARSAL, own_code.SPEECH if job.kind == "speech" else own_code.DEPLOYMENTS]
    parts += of_commands if job.kind in ("command", "speech") else own_code.HELPERS_OF_FEATURES
    digests = own_code.digests()
    return [digests[name] for name in parts]
