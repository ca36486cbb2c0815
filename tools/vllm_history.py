"""Answers probes at any commit of a clone of vLLM, without checking it out."""

from __future__ import annotations

import functools
import subprocess
from collections.abc import Iterator, Sequence

from ascend_compat.declare.probes import Probe
from ascend_compat.declare.target import Target
from ascend_compat.resolve.probe import holds_on

FIRST_DAY = "2025-07-01"  # before the oldest release in the matrix


class History:
    def __init__(self, clone: str, branch: str) -> None:
        log = [
            "log",
            "--first-parent",
            "--reverse",
            "--raw",
            "--no-renames",
            "--no-abbrev",
            "--format=%cs %h %s",
        ]
        lines = subprocess.check_output(["git", "-C", clone, *log, branch, "--", "vllm"], errors="replace")
        self._titles: list[str] = []
        self._blobs: dict[str, dict[int, str]] = {}  # by file, then by the number of the commit that wrote it
        for line in filter(None, lines.splitlines()):
            if line.startswith(":"):
                _, _, _, blob, _, file = line.split(maxsplit=5)
                self._blobs.setdefault(file, {})[len(self._titles) - 1] = blob
            else:
                self._titles.append(line)
        self._git = subprocess.Popen(["git", "-C", clone, "cat-file", "--batch"], stdin=-1, stdout=-1)
        self._text = functools.lru_cache(2000)(self._read)

    def _read(self, blob: str) -> str | None:
        assert self._git.stdin and self._git.stdout
        self._git.stdin.write(f"{blob}\n".encode())
        self._git.stdin.flush()
        size = self._git.stdout.readline().split()[-1]  # or "missing", as for a deleted file
        return self._git.stdout.read(int(size) + 1).decode(errors="replace") if size.isdigit() else None

    def turns(self, probes: Sequence[Probe]) -> Iterator[str]:
        stems = [Target.parse(probe.target).module.replace(".", "/") for probe in probes]
        files = [f"{stem}{ending}" for stem in stems for ending in ("/__init__.py", ".py")]
        blobs, before = dict.fromkeys(files, "0" * 40), None
        for commit in sorted({commit for file in files for commit in self._blobs.get(file, ())}):
            if self._titles[commit] >= FIRST_DAY and before is None:
                before = self._hold(probes, stems, blobs)
            blobs = {file: self._blobs.get(file, {}).get(commit, blob) for file, blob in blobs.items()}
            if before is not None and self._hold(probes, stems, blobs) != before:
                before = not before
                yield f"{'from ' if before else 'until'} {self._titles[commit]}"

    def has(self, commit: str) -> bool:
        return self._text(f"{commit}:vllm/__init__.py") is not None

    def hold_at(self, commit: str, probes: Sequence[Probe]) -> bool:
        stems = [Target.parse(probe.target).module.replace(".", "/") for probe in probes]
        files = (f"{stem}{ending}" for stem in stems for ending in ("/__init__.py", ".py"))
        return self._hold(probes, stems, {file: f"{commit}:{file}" for file in files})

    def _hold(self, probes: Sequence[Probe], stems: Sequence[str], blobs: dict[str, str]) -> bool:
        texts = (
            [self._text(blobs[f"{stem}{ending}"]) for ending in ("/__init__.py", ".py")] for stem in stems
        )
        return all(
            holds_on(probe, package or module) for probe, (package, module) in zip(probes, texts, strict=True)
        )
