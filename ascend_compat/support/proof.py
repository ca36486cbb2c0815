"""What must be proved before a launch may use it, and the `verify` command that would prove it."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ascend_compat.declare.subjects import WHEEL_CHIP, Chip, Launch, Subject, Uses
from ascend_compat.resolve.features import BASIC, feature
from ascend_compat.resolve.identify import Install, parse
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.results import Record, Results
from ascend_compat.support.limitation import Cause, Evidence, Limitation

#: For each architecture of the tiny models, a feature whose pass proves it.
FEATURE_OF_ARCHITECTURE = {
    "DeepseekV3ForCausalLM": "moe",
    "DeepseekV4ForCausalLM": "compressed-attention",
    "Gemma3ForCausalLM": "sliding-window",
    "GlmMoeDsaForCausalLM": "sparse-attention",
    "LlamaForCausalLM": BASIC,
    "Qwen2_5_VLForConditionalGeneration": "vision",
    "Qwen3ForCausalLM": "qwen3",
    "Qwen3MoeForCausalLM": "qwen3-moe",
    "Qwen3NextForCausalLM": "hybrid",
}
#: These do their work only with a partner, or on a request that a rehearsal does not send.
_IDLE_IN_A_REHEARSAL = ("other-kv-connectors", "other-offloading", "other-weight-transfer", "ray", "rfork")
#: Any launch on an A5 or a 310P uses a feature of that name, so only these need a limitation of their own.
FURTHER_CHIPS = ("A3", "A6")
#: The stand-in cannot play this chip.
ONLY_ON_CARDS = "A6"


class AnyModel(Subject):
    """Whichever architecture a launch has."""

    name = "architecture"

    def applies(self, launch: Launch) -> bool:
        return bool(launch.architectures)


def needs_proof(plugin: Install, vllm: Install, shims: Sequence[Entry]) -> bool:
    """Whether these are releases, or forks of them, and a shim bridges a change since the plugin's vLLM."""
    own = plugin.written_for
    if not (own and _is_release(plugin) and _is_release(vllm)):
        return False
    return any((entry.built_in or entry.local) and not entry.shim.span.has_vllm(own) for entry in shims)


def _is_release(install: Install) -> bool:
    """A release that is too new for the matrix is known by its label. A commit of main is labelled `dev`."""
    version = parse(install.version)
    return bool(install.release or install.fork_of or (version and not version.is_devrelease))


class Proofs:
    """Looks up a launch among a pair's passes. Most records are about other models, and are never judged."""

    def __init__(self, results: Results, holding: Callable[[Record], Record]) -> None:
        self._results, self._holding = results, holding

    def required(self, limitations: Iterable[Limitation]) -> Iterator[Limitation]:
        """Yield the limitations, with each missing proof required, and those of models and chips."""
        for each in limitations:
            # No run can lift the doubt that a finding of `check` raises, so that stays a warning.
            if each.is_fault or each.evidence.source != "run":
                yield each
            else:
                yield each._replace(proved_by=partial(self._has_run, each.subject))
        not_run = Evidence("run", "it has not been run")
        yield Limitation(AnyModel(), Cause.UNPROVED, not_run, proved_by=self._has_model)
        for name in FURTHER_CHIPS:
            if not self._passed(self._results.chips.get(name, {}).get(BASIC)):
                chip = Chip(name)
                yield Limitation(chip, Cause.UNPROVED, not_run, proved_by=partial(self._has_run, chip))

    def _has_model(self, launch: Launch) -> bool:
        results, names = self._results, launch.architectures
        if any(name in results.gained for name in names):  # each of those has a limitation of its own
            return True
        ids = [FEATURE_OF_ARCHITECTURE.get(name, "") for name in names]
        return (
            any(self._passed(table.get(name)) for table in results.supported.values() for name in names)
            or any(
                self._passed(table.get(id))
                for table in (results.features, *results.chips.values())
                for id in ids
            )
            or any(run.architecture in names and self._passed(run) for run in results.runs.values())
        )

    def _has_run(self, subject: Subject, launch: Launch) -> bool:
        """A whole command's pass counts for its own architecture and chip only."""
        ids = _features_in(subject)
        return all(map(_shows_in_a_rehearsal, ids)) and any(
            run.architecture in launch.architectures
            and run.chip == launch.chip
            and set(ids) <= set(run.features)
            and self._passed(run)
            for run in self._results.runs.values()
        )

    def _passed(self, record: Record | None) -> bool:
        return bool(record and self._holding(record).result == "same")


def _features_in(subject: Subject) -> list[str]:
    return [part.feature for part in subject.parts if isinstance(part, Uses)]


def _shows_in_a_rehearsal(id: str) -> bool:
    """Whether a feature's own proof sends only plain requests too."""
    wanted = feature(id)
    return wanted.run is type(wanted).run and id not in _IDLE_IN_A_REHEARSAL


def scenarios_for(subject: Subject, launch: Launch, natively: Results) -> list[str] | None:
    """Return the scenarios that would prove a subject. None stands for a rehearsal of the launch.

    The list is empty if `verify` cannot prove it.
    """
    if isinstance(subject, Chip):
        return [BASIC]
    if isinstance(subject, AnyModel):
        ids = [
            FEATURE_OF_ARCHITECTURE[name] for name in launch.architectures if name in FEATURE_OF_ARCHITECTURE
        ]
        return [id for id in ids[:1] if _has_scenario(id, natively)] or None
    ids = _features_in(subject)
    if ids and all(_has_scenario(id, natively) for id in ids):
        return ids
    return None if all(map(_shows_in_a_rehearsal, ids)) else []


def _has_scenario(id: str, natively: Results) -> bool:
    """A scenario that the native pair cannot run has nothing to be compared with."""
    record = natively.features.get(id)
    return not feature(id).beyond and not (record and record.result != "same")


def command(plugin: Install, vllm: Install, scenarios: Iterable[str], rehearses: bool, launch: Launch) -> str:
    """Return the `verify` command for these scenarios and, if it `rehearses`, for the launch itself."""
    words = ["ascend-compat", "verify"]
    for flag, install in (("--plugin", plugin), ("--vllm", vllm)):
        words += [flag, str(install.release if install.exact else install.path)]
    if launch.chip == ONLY_ON_CARDS:
        words += ["--device", "npu"]
    elif launch.chip and launch.chip != WHEEL_CHIP and (rehearses or launch.chip in FURTHER_CHIPS):
        words += ["--chip", launch.chip]
    words += [word for id in dict.fromkeys(scenarios) for word in ("--scenario", id)]
    return shlex.join([*words, "--", *launch.command] if rehearses else words)
