"""Which copy of vLLM or the plugin a script would import, and what is wrong with how it is installed."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder
from pathlib import Path

from ascend_compat.apply.hook import Hook
from ascend_compat.doctor.commands import install_checkout
from ascend_compat.doctor.problem import Problem
from ascend_compat.resolve import evidence
from ascend_compat.resolve.distributions import Distribution
from ascend_compat.resolve.identify import Install, parse
from ascend_compat.resolve.locate import find_package

TITLES = {"vllm": "vLLM", "vllm_ascend": "vllm-ascend"}


def locate(package: str, folders: Sequence[str]) -> tuple[Path | None, Problem | None]:
    """The real package, and the problem if `import` would find something else first."""
    first = find_package(package) if package in sys.modules else _find(package, folders)
    if first is None:
        return None, None
    home = first.parent.resolve()
    behind = _find(package, [folder for folder in folders if Path(folder).resolve() != home])
    if not (behind and _is_package(behind) and behind.resolve() != first.resolve()):
        behind = None
    here = home == Path(working_directory() or os.devnull)
    if _is_package(first):
        real = any((first / file).is_file() for file in ("_version.py", "version.py", "envs.py"))
        # A real copy put in front through PYTHONPATH is meant to be there.
        if not (here and behind) if real else not (here or behind):
            return first, None
    hidden = f"hides the {TITLES[package]} at {behind}" if behind else f"is not {TITLES[package]}"
    message = f"`import {package}` finds {first}, which {hidden}."
    if here and first.is_dir():  # probably a checkout, which an editable install needs where it is
        return behind, Problem("shadowed", message, 'cd "$(mktemp -d)"  # or any folder but this one')
    renamed = first.with_stem(f"my_{package}")
    return behind, Problem("shadowed", message, shlex.join(["mv", "-i", str(first), str(renamed)]))


def working_directory() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:
        return None


def _is_package(path: Path) -> bool:
    return (path / "__init__.py").is_file()


def _find(package: str, folders: Sequence[str]) -> Path | None:
    for finder in sys.meta_path:
        if hasattr(finder, "find_spec") and not isinstance(finder, Hook):
            spec = finder.find_spec(package, list(folders) if finder is PathFinder else None)
            if place := spec and next(iter(spec.submodule_search_locations or ()), spec.origin):
                return Path(place).absolute()
    return None


def problems(package: str, install: Install | None, records: Sequence[Distribution]) -> Iterator[Problem]:
    title = TITLES[package]
    for record in records:
        if record.checkout and not record.checkout.is_dir():
            now = install.path.parent if install else None
            fix = install_checkout(package, now or ".")
            yield Problem(
                "checkout-moved",
                f"{title} was installed editable from {record.checkout}, which is no longer there.",
                fix if now else f"{fix}  # from the folder where the checkout is now",
            )
    if install and (head := _head_since_build(install)):
        yield Problem(
            "checkout-moved",
            f"The {title} checkout at {install.path.parent} is now at {head[:9]}, but it was installed as "
            f"{install.version}. It still reports that number, and keeps what was compiled then.",
            install_checkout(package, install.path.parent),
        )
    # An editable install has a second record, of the same version, in its checkout.
    versions, places = {record.version for record in records}, {record.path.parent for record in records}
    if len(versions) > 1 or len(places) < len(records):
        kept = next(
            (record for record in records if install and record.version == install.version), records[0]
        )
        others = [record for record in records if record is not kept]
        listed = ", ".join(f"{record.version} ({record.path})" for record in records)
        yield Problem(
            "duplicate-metadata",
            f"{title} has {len(records)} sets of metadata: {listed}. Tools disagree on its version.",
            "\n".join(shlex.join(["mv", str(other.path), f"{other.path}.disabled"]) for other in others),
        )


def _head_since_build(install: Install) -> str | None:
    """The commit that is checked out, if it is not the one that was installed."""
    head = evidence.git_head(install.path.resolve().parent)
    version, commit = evidence.build_labels(install.path)
    if built := evidence.commit_in(version or "") or commit:
        return None if evidence.same_commit(head, built) else head
    label = parse(version)
    return head if label and install.release and label.public != install.release else None
