"""Turns each source of knowledge about a pair into limitations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ascend_compat.declare.subjects import (
    CHIPS,
    Chip,
    DataType,
    Described,
    Launch,
    Model,
    Subject,
    Together,
    Uses,
)
from ascend_compat.declare.target import Target
from ascend_compat.resolve.features import BASIC, feature_files
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import Pair
from ascend_compat.resolve.results import FAULTS, Break, Outcome, Records, Results
from ascend_compat.support.limitation import Cause, Evidence, Limitation
from ascend_compat.switches import as_id

CAUSES: dict[Outcome, Cause] = {
    "differs": Cause.WRONG_OUTPUT,
    "fails": Cause.CRASH,
    "refused": Cause.NOT_BRIDGED,
    "unproved": Cause.UNPROVED,
}


class Site(Described):
    """A function of the plugin's that raises an error for some calls. Only that error shows its use."""

    def __init__(self, name: str, names: Iterable[str]) -> None:
        super().__init__(name)
        self.names = names


class ModelWithoutPackages(Model):
    """A model, unless the user has installed the requirements that the plugin's pins rule out."""

    def __init__(self, name: str, requirements: Iterable[str]) -> None:
        super().__init__(name)
        self.requirements = requirements

    def applies(self, launch: Launch) -> bool:
        return super().applies(launch) and not all(_is_met(each, launch) for each in self.requirements)


def _is_met(requirement: str, launch: Launch) -> bool:
    from packaging.requirements import Requirement  # slow to import, and few launches come here
    from packaging.utils import canonicalize_name

    wanted = Requirement(requirement)
    version = launch.version_of(canonicalize_name(wanted.name))
    return bool(version and wanted.specifier.contains(str(version), prereleases=True))


class ModelWithoutConfigClass(Model):
    """A model, unless its checkpoint or a later transformers brings the class that reads its config."""

    def applies(self, launch: Launch) -> bool:
        return super().applies(launch) and not launch.config_loads


def from_shims(shims: Iterable[Entry]) -> Iterator[Limitation]:
    for entry in shims:
        if entry.shim.unsupported:
            evidence = Evidence("shim", entry.shim.unsupported, entry.id)
            yield Limitation(Uses(BASIC), Cause.NOT_BRIDGED, evidence, can_be_allowed=False)
        for each in entry.shim.broken:
            yield Limitation(_declared(each), Cause.NOT_BRIDGED, Evidence("shim", entry.summary, entry.id))


def from_matrix(row: Pair | None) -> Iterator[Limitation]:
    if row:
        evidence = Evidence("matrix", row.reason or "the matrix lists it as broken")
        yield from (Limitation(_declared(name), Cause.NOT_BRIDGED, evidence) for name in row.broken)


def _declared(name: str | Subject) -> Subject:
    if isinstance(name, Subject):
        return name
    return Uses(name) if as_id(name) in feature_files() else Described(name)


def from_features(records: Records, chips: Mapping[str, Records]) -> Iterator[Limitation]:
    """`records` are of each feature's first chip. They count on every chip on which it has not passed."""
    for id, record in records.items():
        if record.result != "same" and (subject := _unless_passed(id, chips)):
            yield Limitation(subject, CAUSES[record.result], Evidence("run", record.note))
    for chip, others in chips.items():
        for id, record in others.items():
            passed_first = _has_passed(id, records)  # if not, the limitation above covers this chip
            if record.result in FAULTS or (record.result == "unproved" and passed_first):
                yield Limitation(
                    Together(id, Chip(chip)), CAUSES[record.result], Evidence("run", record.note)
                )


def _unless_passed(id: str, chips: Mapping[str, Records]) -> Subject | None:
    """Return the feature, on all chips but those of `chips` on which it has passed."""
    left = [chip for chip in CHIPS if not _has_passed(id, chips.get(chip, {}))]
    if len(left) == len(CHIPS):
        return Uses(id)
    return Together(id, Chip(*left)) if left else None


def from_native_pair(native: Results, own: Results) -> Iterator[Limitation]:
    """Wrong output on the plugin's native pair counts on its other pairs too, until a run there passes."""
    tables = [(None, native.features), *native.chips.items()]
    for chip, id, record in ((chip, *each) for chip, records in tables for each in records.items()):
        if record.result != "differs" or id not in feature_files():
            continue
        if _has_passed(id, own.chips.get(chip, {}) if chip else own.features):
            continue
        if subject := Together(id, Chip(chip)) if chip else _unless_passed(id, own.chips):
            evidence = Evidence("run", f"on the plugin's native pair, {record.note}")
            yield Limitation(subject, Cause.WRONG_OUTPUT, evidence)


def from_supported(results: Results) -> Iterator[Limitation]:
    """The plugin supports these models, so only a fault is held against one."""
    for dtype, records in results.supported.items():
        for name, record in records.items():
            if record.result in FAULTS:
                subject = Together(Model(name), DataType(dtype))
                yield Limitation(subject, CAUSES[record.result], Evidence("run", record.note))


def from_runs(runs: Records) -> Iterator[Limitation]:
    """A command that has failed counts against each launch of its model and chip with all its features."""
    for record in runs.values():
        if record.result in ("differs", "fails"):  # one that was refused has a limitation already
            # A script has the same engine as a server.
            used = [id for id in record.features if id not in (BASIC, "serve")]
            subject = Together(Model(record.architecture), Chip(record.chip), *used)
            yield Limitation(subject, CAUSES[record.result], Evidence("run", record.note))


def from_check(results: Results) -> Iterator[Limitation]:
    for found in results.open or ():
        yield _from_break(found, results)
    for found in results.ignored:
        if found.subject:
            yield Limitation(found.subject, Cause.IGNORED, Evidence("finding", found.message))


def _from_break(found: Break, results: Results) -> Limitation:
    """A pass shows that one launch does not meet the break. Other launches with that feature still may.

    A stale pass shows this too. It is no longer a proof, but nothing has been seen to fail.
    """
    subject, evidence = found.subject, Evidence("finding", found.message)
    if isinstance(subject, Uses):
        subject = _declared(subject.name)  # an old result may name a feature that has gone
    tables = (results.features, *results.chips.values())
    if subject and not (isinstance(subject, Uses) and any(_has_passed(subject.feature, x) for x in tables)):
        return Limitation(subject, Cause.NOT_BRIDGED, evidence)
    if found.names and Target.parse(found.site).path:
        return Limitation(Site(found.site, found.names), Cause.CRASH, evidence)
    return Limitation(subject or Uses(BASIC), Cause.UNPROVED, evidence)


def _has_passed(id: str, records: Records) -> bool:
    return id in records and records[id].result == "same"


def from_models(results: Results, gained: Records) -> Iterator[Limitation]:
    """`gained` are the records of new models that still hold."""
    for name, error in results.models.items():
        text = f"vLLM asks for {', '.join(results.unmet)}, which the plugin's pin rules out ({error})"
        yield Limitation(ModelWithoutPackages(name, results.unmet), Cause.CRASH, Evidence("run", text))
    for name, record in gained.items():
        evidence = Evidence("run", record.note)
        if record.needs == "transformers":
            yield Limitation(ModelWithoutConfigClass(name), Cause.NOT_BRIDGED, evidence, new_model=True)
            yield Limitation(Model(name), Cause.UNPROVED, evidence, new_model=True)
        elif record.result != "same":
            yield Limitation(Model(name), CAUSES[record.result], evidence, new_model=True)
        elif record.text_only:
            evidence = Evidence("run", "it has been run on text, but not on images")
            yield Limitation(Model(name), Cause.UNPROVED, evidence, new_model=True)
