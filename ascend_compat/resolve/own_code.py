"""Digests of our own code that a recorded run rests on, apart from the shims.

A file is named by its path in the installed package, such as `features/lora.py`. Most files also belong to a
part, such as `engine`, which has one digest for all of them.
"""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator

from ascend_compat.resolve import index
from ascend_compat.resolve.locate import data_path

ENGINE, STAND_IN, RAY, REHEARSAL = "engine", "stand-in", "ray", "rehearsal"
OPERATORS, LIBRARIES, TINY_MODELS = "operators", "libraries", "tiny-models"
DEPLOYMENTS, CARDS, SPEECH = "deployments", "cards", "speech"
INDEX = "own_code"
#: These affect only the features that import them or name them.
HELPERS_OF_FEATURES = tuple(
    f"verify/inside/{name}"
    for name in ("connector.py", "mooncake.json", "peer.py", "prefill_node.py", "transfers.py")
)
_FOLDERS = ("apply", "declare", "verify/standin", "verify/inside", "features", "differences")
#: The first row with a matching start of a path gives the file's part. None is for a file in no part.
_PARTS: list[tuple[str | None, tuple[str, ...]]] = [
    (None, ("features/", "differences/", *HELPERS_OF_FEATURES)),
    # These refuse, warn or check a declaration. They change nothing in a launch that goes on.
    (None, ("apply/guard.py", "apply/request_guard.py", "apply/known_breaks.py", "apply/notice.py")),
    (None, ("declare/subjects.py", "declare/fields.py", "declare/mentions.py", "declare/difference.py")),
    # These recognise features, or hold the configs that a sweep tries, as a user's command names one.
    (None, ("declare/quantization.py", "declare/connectors.py", "verify/inside/miniature/model_sizes.py")),
    (None, ("verify/inside/deployed/model.py", "verify/inside/own_model.py")),
    (SPEECH, ("verify/inside/speech.py",)),
    (CARDS, ("verify/inside/cards/",)),
    (RAY, ("apply/ray_workers.py", "verify/inside/cluster.py", "verify/inside/network.py")),
    (STAND_IN, ("declare/feature.py", "declare/trial.py")),
    (ENGINE, ("apply/", "declare/")),
    (STAND_IN, ("verify/standin/ops/__init__.py", "verify/standin/ops/registry.py")),
    (OPERATORS, ("verify/standin/ops/",)),
    (LIBRARIES, ("verify/standin/mooncake.py", "verify/standin/stateless.py", "verify/standin/xlite.py")),
    (TINY_MODELS, ("verify/inside/tiny/",)),
    (REHEARSAL, ("verify/inside/miniature/", "verify/inside/rehearse.py")),
    (DEPLOYMENTS, ("verify/inside/deployed/",)),
    (STAND_IN, ("verify/",)),
]


def part_of(name: str) -> str | None:
    """Return the part that a file belongs to, if it belongs to one."""
    for part, starts in _PARTS:
        if name.startswith(starts):
            return part
    return None


def sources() -> dict[str, bytes]:
    """Return the content of each file, by its name."""
    return dict(sorted(each for folder in _FOLDERS for each in _read(str(data_path(folder)), folder)))


def _read(path: str, name: str) -> Iterator[tuple[str, bytes]]:
    """Each launch of a bridged pair comes here, and pathlib is slower."""
    if not os.path.isdir(path):
        return
    for entry in os.scandir(path):
        if entry.name.endswith((".py", ".json")) and entry.name[0] != ".":
            handle = os.open(entry.path, os.O_RDONLY)
            try:
                yield f"{name}/{entry.name}", os.read(handle, os.fstat(handle).st_size)
            finally:
                os.close(handle)
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _read(entry.path, f"{name}/{entry.name}")


def digests() -> dict[str, str]:
    """Return the digest of each file and of each part, as they are on disk now."""
    place, current = data_path("features").with_name(INDEX), stamp()
    stored = index.recall(place, current)
    files, by_checksum = file_digests(stored if isinstance(stored, dict) else {})
    if by_checksum != stored:
        index.store(place, current, by_checksum)
    parts = {part: 0 for part, _ in _PARTS if part}
    for name, digest in files.items():
        if part := part_of(name):
            parts[part] = zlib.crc32(f"{name} {digest}".encode(), parts[part])
    return files | {part: f"{checksum:08x}" for part, checksum in parts.items()}


def file_digests(known: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
    """Return the files' digests by name, and by checksum. Only a file that `known` lacks is parsed."""
    by_name, by_checksum = {}, {}
    for name, source in sources().items():
        checksum = f"{zlib.crc32(source):08x}"
        by_name[name] = by_checksum[checksum] = known.get(checksum) or _digest(source)
    return by_name, by_checksum


def _digest(source: bytes) -> str:
    from ascend_compat.resolve.digest import digest_of_source  # a launch seldom needs to parse

    return digest_of_source(source)


def stamp() -> str:
    """The stored digests hold for as long as the way of making them does."""
    with open(os.path.join(os.path.dirname(__file__), "digest.py"), "rb") as file:
        return f"{zlib.crc32(file.read()):08x}"
