"""Tells the forms of SRC apart, and makes a Source of each."""

from __future__ import annotations

import hashlib
import importlib.util
import os
import re
from dataclasses import replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from ascend_compat.errors import CompatError
from ascend_compat.resolve import evidence
from ascend_compat.resolve.distributions import UNKNOWN
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources.cache import cached
from ascend_compat.sources.layout import find_package, project_dir
from ascend_compat.sources.metadata import read_metadata
from ascend_compat.sources.source import Git, Source

NATIVE = "native"


def obtain(spec: str | Source | None, package: str) -> Source:
    """The tree that `spec` names: a release number, NAME==VERSION, a wheel, an sdist, a directory,
    DIR@GITREF, or None for what is installed.

    Unless `package` is "vllm", a path or a NAME may hold a package of another name.
    """
    if isinstance(spec, Source):
        return spec
    if spec is None:
        return _installed(package)
    spec = spec.strip()
    if not spec:
        raise CompatError(f"the source of {package} is empty. Give a release number or a path.")
    if release := re.fullmatch(r"(?:([A-Za-z0-9][\w.-]*) *== *)?([\w.+!-]+)", spec):
        try:
            version = Version(release[2])
        except InvalidVersion:
            if release[1]:
                raise CompatError(f"{release[2]!r} in {spec!r} is not a release number.") from None
        else:
            return _release(release[1] or package, version, package)
    path = Path(os.path.expanduser(spec))
    if path.is_dir():
        return _directory(find_package(path.resolve(), package, spec), f"at {spec}")
    if path.is_file():
        return _archive(path, package)
    for at in re.finditer("@", spec):  # both a folder and a ref may have an @ of their own
        directory = Path(os.path.expanduser(spec[: at.start()]))
        if at.start() and directory.is_dir():
            return _commit(directory, spec[at.end() :], package, spec)
    raise CompatError(
        f"{spec!r} is not a release number, and there is no such file or folder. "
        "Give a release such as 0.16.0, a wheel, an sdist, a directory, or DIR@GITREF."
    )


def obtain_old(spec: str, plugin: Source, new: Source) -> Source:
    """Like `obtain`, for the vLLM that an upgrade starts from. `native` is the one that the plugin names."""
    from ascend_compat.sources import git

    if spec.strip().lower() != NATIVE:
        return obtain(spec, "vllm")
    install = identify(plugin.package_dir) if plugin.package_dir.name == "vllm_ascend" else None
    # Past its own release the plugin's gates take the branches for its pin, so that is what they expect.
    if not (native := install and (git.ancestor(new.git, install.pin) or install.written_for)):
        raise CompatError(f"cannot tell which vLLM {plugin.label} was written for. Name it with --old.")
    return obtain(native, "vllm")


def _release(project: str, version: Version, package: str) -> Source:
    name = re.sub(r"[-_.]+", "_", project).lower()

    def build(scratch: Path) -> Path:
        from ascend_compat.sources import archive, index

        def fetch(folder: Path, wheel: bool) -> Path:
            folder.mkdir()
            file = index.download(name.replace("_", "-"), version, folder, wheel=wheel)
            return archive.unpack(file, name, folder, file.name, str(version))

        root = fetch(scratch / "smallest", wheel=False)
        return fetch(scratch / "wheel", wheel=True) if _is_mislabelled(root / name, version) else root

    def has_its_code(root: Path) -> bool:
        matrix = load_matrix()
        known = {"vllm": matrix.vllm, "vllm_ascend": matrix.plugins}.get(name, {}).get(str(version))
        return not known or ((root / name).is_dir() and evidence.fingerprint(root / name) in known.code)

    origin = f"{project} {version}"
    return _from_cache(cached(f"{name}-{version}", build, has_its_code), package, origin, str(version))


def _is_mislabelled(package_dir: Path, version: Version) -> bool:
    """The sdist of vllm-ascend 0.21.0rc1 holds a later commit of main, written for another vLLM."""
    known = load_matrix().plugins.get(str(version)) if package_dir.name == "vllm_ascend" else None
    built_from = known and evidence.build_labels(package_dir).commit
    return bool(known and built_from and not any(evidence.same_commit(built_from, c) for c in known.commits))


def _archive(path: Path, package: str) -> Source:
    from ascend_compat.sources import archive

    if not path.name.endswith(archive.SUFFIXES):
        raise CompatError(f"{path} is not a wheel or an sdist ({', '.join(archive.SUFFIXES)}).")
    # Hashing a 500 MB wheel would cost more than the rest of a cached run.
    stat = path.stat()
    identity = f"{package} {path.resolve()} {stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
    key = "file-" + hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:20]
    root = cached(key, lambda scratch: archive.unpack(path, package, scratch, str(path)))
    return _from_cache(root, package, str(path), f"from {path.name}")


def _commit(directory: Path, ref: str, package: str, spec: str) -> Source:
    from ascend_compat.sources import archive, git

    at = git.resolve(directory, ref)

    def build(scratch: Path) -> Path:
        return archive.unpack(git.export(at, package, scratch), package, scratch, spec, git.describe(at))

    root = cached(f"commit-{package}-{at.commit}", build)
    return replace(_from_cache(root, package, spec, f"at {spec}"), git=at)


def _installed(package: str) -> Source:
    found = importlib.util.find_spec(package)
    if found is None or found.origin is None or not found.submodule_search_locations:
        raise CompatError(
            f"{_project(package)} is not installed in this Python. "
            "Name one: a release number, a wheel, an sdist, a directory, or DIR@GITREF."
        )
    source = _directory(Path(found.origin).parent, "")
    return replace(source, label=f"{_project(package)} {source.version} (installed)")


def _directory(package_dir: Path, where: str) -> Source:
    from ascend_compat.sources import git

    at = git.head(project_dir(package_dir))
    source = _source(package_dir, where, at)
    return replace(source, version=git.describe(at)) if at and source.version == UNKNOWN else source


def _from_cache(root: Path, package: str, origin: str, where: str) -> Source:
    return _source(find_package(root, package, origin), where)


def _source(package_dir: Path, where: str, git: Git | None = None) -> Source:
    version, requires, entry_points = read_metadata(package_dir)
    return Source(package_dir, version, f"{_project(package_dir.name)} {where}", requires, entry_points, git)


def _project(package: str) -> str:
    return package.replace("_", "-")
