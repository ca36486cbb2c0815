"""Unpacks a wheel or an sdist down to its package and metadata."""

from __future__ import annotations

import gzip
import posixpath
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from ascend_compat.errors import CompatError
from ascend_compat.resolve.distributions import UNKNOWN
from ascend_compat.resolve.evidence import PIN_FILES, pin_files
from ascend_compat.sources.layout import NOT_PACKAGES, find_package
from ascend_compat.sources.metadata import project_name, read_metadata, write_dist_info
from ascend_compat.sources.progress import byte_progress

SUFFIXES = (".tar.gz", ".tgz", ".whl", ".zip")
_COMPILED = re.compile(r"\.(so(\.\d+)*|pyd|dylib|pyc)$")
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError)


class _Member(NamedTuple):
    name: str
    data: IO[bytes] | None = None
    link: str | None = None
    """The target, counted from the top of the archive."""


def unpack(archive: Path, package: str, scratch: Path, origin: str, version: str = UNKNOWN) -> Path:
    """A new folder in `scratch` that can go on sys.path. `version` stands in if the archive states none."""
    top = extract(archive, scratch / "all", origin)
    package_dir = find_package(top, package, origin, project_name(top))
    metadata = read_metadata(package_dir)
    if metadata.version == UNKNOWN:
        metadata = metadata._replace(version=version)
    root = scratch / "root"
    root.mkdir()
    for file, text in zip(PIN_FILES, pin_files(package_dir), strict=True):
        if text:  # the only record of which vLLM a plugin's main is for
            (root / file).parent.mkdir(exist_ok=True)
            (root / file).write_text(text, encoding="utf-8")
    package_dir.rename(root / package_dir.name)
    write_dist_info(root, package_dir.name, metadata)
    return root


def extract(archive: Path, into: Path, origin: str, skip: frozenset[str] = NOT_PACKAGES) -> Path:
    """Extract all but compiled code and the top-level folders in `skip`; return the project's folder.

    No link is ever created: one that stays inside the project becomes a copy.
    """
    depth = 0 if archive.name.endswith(".whl") else 1  # an sdist wraps everything in one folder
    links = {}
    into.mkdir()
    try:
        with archive.open("rb") as file, byte_progress(f"Unpacking {origin}", archive.stat().st_size) as done:
            for member in _zip(file) if archive.name.endswith((".whl", ".zip")) else _tar(file):
                done(file.tell())
                parts = _parts(member.name, member, origin)
                if member.link is not None:
                    target = _parts(member.link, member, origin)
                    if target[:depth] != parts[:depth]:
                        raise _escapes(member, origin)
                    links[into.joinpath(*parts)] = into.joinpath(*target)
                elif member.data and not (
                    skip.intersection(parts[depth:][:1]) or _COMPILED.search(parts[-1])
                ):
                    into.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
                    with into.joinpath(*parts).open("wb") as out:
                        shutil.copyfileobj(member.data, out)
    except _DAMAGE as error:
        raise CompatError(f"{origin} is truncated or damaged ({error}). Download it again.") from None
    _copy_links(links)
    inside = list(into.iterdir())
    return inside[0] if depth and len(inside) == 1 and inside[0].is_dir() else into


def _copy_links(links: dict[Path, Path]) -> None:
    # A link may lead to another link. One that leads nowhere, or to its own parent, is left out.
    while ready := [link for link, target in links.items() if target.exists() and target not in link.parents]:
        for link in ready:
            target = links.pop(link)
            link.parent.mkdir(parents=True, exist_ok=True)
            if target.is_dir():
                shutil.copytree(target, link, dirs_exist_ok=True)
            else:
                shutil.copyfile(target, link)


def _parts(path: str, member: _Member, origin: str) -> list[str]:
    parts = posixpath.normpath(path.replace("\\", "/")).split("/")
    if parts[0] in ("", "..") or parts[0].endswith(":"):
        raise _escapes(member, origin)
    return parts


def _escapes(member: _Member, origin: str) -> CompatError:
    return CompatError(
        f"{origin} is unsafe: its member {member.name!r} points outside its folder. "
        "Nothing was kept. Get the archive from a source you trust."
    )


def _tar(file: BinaryIO) -> Iterator[_Member]:
    with gzip.GzipFile(fileobj=file) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        for info in tar:
            if info.issym():
                yield _Member(info.name, link=posixpath.join(posixpath.dirname(info.name), info.linkname))
            elif info.islnk():
                yield _Member(info.name, link=info.linkname)
            else:
                yield _Member(info.name, tar.extractfile(info) if info.isfile() else None)
        while stream.read(1 << 20):  # gzip checks its length and checksum only at the very end
            pass


def _zip(file: BinaryIO) -> Iterator[_Member]:
    with zipfile.ZipFile(file) as zipped:
        for info in zipped.infolist():
            name = info.filename
            if info.external_attr >> 28 == 0o12:  # the file type of a symbolic link
                target = zipped.read(info).decode(errors="replace")
                yield _Member(name, link=posixpath.join(posixpath.dirname(name), target))
            else:
                with zipped.open(info) as data:
                    yield _Member(name, None if info.is_dir() else data)
