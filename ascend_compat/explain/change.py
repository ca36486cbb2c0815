"""Finds the release at which a trait changed, and says what happened to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ascend_compat.doctor.packages import TITLES
from ascend_compat.explain import lookup
from ascend_compat.explain.lookup import bits, within
from ascend_compat.explain.traits import Trait
from ascend_compat.logs.symptoms import Symptom
from ascend_compat.sources.names import Index


@dataclass(frozen=True)
class NameChange:
    """Each release here is one bit of the index."""

    trait: Trait
    failing: int  # the release that is installed, or one like it
    good: int  # the nearest release that does not give the error

    @property
    def too_new(self) -> bool:
        return self.failing > self.good

    @property
    def bad(self) -> int:
        """The release next to `good` that gives the error."""
        return self.good << 1 if self.too_new else self.good >> 1

    @property
    def at(self) -> int:
        return max(self.good, self.bad)


def locate(trait: Trait, installed: int, expected: int) -> NameChange | None:
    """`expected` has the releases that the failing code may be written for. Either is 0 if unknown."""
    good = trait.good
    bad = (trait.has | trait.lacks) & ~good
    if not (bad and good) or installed & good:
        return None
    fine = expected & good
    if not installed & bad:
        after = [bit for bit in bits(bad) if bit >> 1 & good and (not fine or bit > bits(fine)[0])]
        if expected & bad and not fine:
            installed = bits(expected & bad)[-1]
        elif after:
            installed = after[0] if expected.bit_count() == 1 else after[-1]
        else:
            installed = ([bit for bit in bits(bad) if bit << 1 & good] or bits(bad))[-1]
    earlier, later = bits(good & (installed - 1)), bits(good & -installed)
    # Code that fits no earlier release either is written for one that was yet to come.
    forwards = later and (not earlier or (expected and not fine & (installed - 1)))
    return NameChange(trait, installed, later[0] if forwards else earlier[-1])


def homes(index: Index, change: NameChange, symptom: Symptom) -> list[str]:
    """Where the thing is in the failing release."""
    trait = change.trait
    for target in (change.failing, change.bad):
        if trait.kind == "module":
            found = lookup.module_homes(index, trait.module, symptom.names, change.good, target)
        elif trait.kind == "name":
            found = lookup.name_homes(index, trait.module, trait.name, change.good, target)
        elif trait.kind == "member" and not trait.harmful:
            return lookup.member_homes(
                index, trait.name.rpartition(".")[2], trait.package, change.good, change.bad
            )
        else:
            return []
        if found or not change.too_new:
            return found if target == change.failing else []
    return []


def sentences(index: Index, change: NameChange, now: list[str]) -> Iterator[str]:
    trait, title = change.trait, TITLES[change.trait.package]
    release = f"{title} {index.names(trait.package, change.at)[0]}"
    added = bool(trait.has & change.at)
    if trait.parameter:
        yield f"{release} {_what_happened_to_a_call(trait, added)} {trait.symbol}."
        yield from _other_arguments(trait, change.at)
    elif trait.kind == "abstract":
        yield f"{trait.symbol} {'became' if added else 'stopped being'} an abstract method in {release}."
    elif trait.kind == "base":
        yield f"{trait.symbol} became a {'class' if added else 'function'} in {release}."
    elif trait.harmful:
        yield f"{release} added {trait.symbol}, which the plugin never sets."
    else:
        yield from _presence(index, change, release, now)


def _presence(index: Index, change: NameChange, release: str, now: list[str]) -> Iterator[str]:
    trait = change.trait
    places = ", ".join(now)
    if not change.too_new:
        yield f"{trait.symbol} does not exist yet: it arrives in {release}."
        if now:
            yield f"In {index.names(trait.package, change.failing)[0]}, look in {places}."
        return
    if now:
        yield f"{trait.symbol} moved in {release}. Look in {places}."
    else:
        yield f"{trait.symbol} was removed in {release}."
        if heir := trait.kind == "name" and lookup.successor(
            index, trait.module, trait.name, change.good, change.bad
        ):
            yield f"{heir} has most of its members, and is likely to be what replaced it."
        elif similar := trait.name and lookup.lookalike(
            index, trait.module, trait.name, change.good, change.bad
        ):
            yield f"That release added {similar} beside it, which may or may not mean the same."
    yield f"The last release with it is {_last(index, change)}."
    if trait.package != "vllm" and not now:
        yield from _redesign(index, change)


def _last(index: Index, change: NameChange) -> str:
    release = index.names(change.trait.package, change.good)[0]
    base, post, _ = release.partition(".post")
    return f"{base} (and {release})" if post else release


def _redesign(index: Index, change: NameChange) -> Iterator[str]:
    """A plugin's class that went because vLLM changed the class under it."""
    trait = change.trait
    own = lookup.definitions(index, trait.module, trait.name, change.good)
    for base in (row for row in lookup.lineage(index, own) if row.package == "vllm"):
        forms = index.rows(base.module, base.name)
        classes = lookup.union(row for row in forms if row.kind == "class")
        if turned := bits(lookup.union(row for row in forms if row.kind == "def") & classes << 1):
            yield (
                f"It was redesigned when its base class, {base.name}, became a function in vLLM "
                f"{index.names('vllm', turned[0])[0]}, so no alias is safe."
            )
            return


def _what_happened_to_a_call(trait: Trait, added: bool) -> str:
    if trait.kind == "count":
        return "changed the number of arguments of"
    if trait.kind == "required" and trait.harmful:
        return f"{'began' if added else 'ceased'} to require the argument {trait.parameter} of"
    return (
        f"added the argument {trait.parameter} to"
        if added
        else f"removed the argument {trait.parameter} from"
    )


def _other_arguments(trait: Trait, at: int) -> Iterator[str]:
    before, after = (
        [name for row in within(trait.forms, bit)[:1] for name in re.findall(r"\w+", row.detail)]
        for bit in (at >> 1, at)
    )
    for verb, one, other in (("gained", after, before), ("lost", before, after)):
        names = [name for name in one if name not in (*other, trait.parameter)]
        if other and 0 < len(names) <= 3:
            yield f"In that release it {verb} {', '.join(names)}."
