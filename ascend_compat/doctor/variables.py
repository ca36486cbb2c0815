"""Environment variables that stop a pair from working."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence

from ascend_compat import switches
from ascend_compat.doctor.problem import Problem
from ascend_compat.resolve.distributions import Distribution
from ascend_compat.resolve.identify import parse
from ascend_compat.support.assessment import Assessment


def problems(pair: Assessment | None, plugin_records: Sequence[Distribution]) -> Iterator[Problem]:
    yield from _vllm_version(pair)
    yield from _vllm_plugins(plugin_records)
    if pair and pair.shims and not pair.native and switches.is_off():
        yield Problem(
            "shims-off", f"ASCEND_COMPAT turns off the shims that {pair} needs.", "export ASCEND_COMPAT=1"
        )


def _vllm_version(pair: Assessment | None) -> Iterator[Problem]:
    value = os.environ.get("VLLM_VERSION")
    if value is None:
        return
    fix = "unset VLLM_VERSION  # and remove it from your scripts"
    claimed = parse(value)
    if claimed is None:
        message = f"VLLM_VERSION is {value!r}, which is not a version: the plugin raises when it reads that."
        yield Problem("vllm-version-unparsable", message, fix)
    elif pair and _contradicts(claimed.public, pair):
        yield Problem(
            "vllm-version-contradicts",
            f"VLLM_VERSION is {value}, but the installed code is vLLM {pair.vllm}. The plugin believes the "
            "variable and runs code for another vLLM, unless shims are on.",
            fix,
        )


def _contradicts(claimed: str, pair: Assessment) -> bool:
    if pair.vllm.release:
        return parse(claimed) not in (parse(pair.vllm.release), parse(pair.believes))
    # The commit that the plugin pinned needs the branches for main. Of other commits, nothing is known.
    return pair.native and parse(claimed) == parse(pair.plugin.written_for)


def _vllm_plugins(records: Sequence[Distribution]) -> Iterator[Problem]:
    value = os.environ.get("VLLM_PLUGINS")
    if value is None:
        return
    groups = ("vllm.platform_plugins", "vllm.general_plugins")
    needed = [
        point.name
        for record in records[:1]
        for group in groups
        for point in record.entry_points.select(group=group)
    ]
    allowed = value.split(",")  # as vLLM does: a space becomes part of a name
    if missing := [name for name in needed or ["ascend"] if name not in allowed]:
        effect = "vLLM will not see the NPU" if "ascend" in missing else "vLLM will not register those parts"
        names = dict.fromkeys(filter(None, [*map(str.strip, allowed), *missing]))
        yield Problem(
            "plugin-filtered",
            f"VLLM_PLUGINS is {value!r}, which leaves out vllm-ascend's {', '.join(missing)}: {effect}.",
            f"export VLLM_PLUGINS={shlex.quote(','.join(names))}",
        )
