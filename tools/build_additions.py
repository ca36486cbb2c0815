"""Writes docs/additions.md: what the newer vLLM of three pairs adds, with the verdict of `check` on each.

python tools/build_additions.py
"""

from __future__ import annotations

from pathlib import Path

from ascend_compat import check
from ascend_compat.check.additions import wording
from ascend_compat.files import write_whole
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain

PAGE = Path(__file__).parent.parent / "docs" / "additions.md"
PAIRS = {"0.35.0rc1": "0.36.0", "0.30.0rc2": "0.31.0", "0.23.0.post1": "0.24.0"}

INTRODUCTION = """\
# What a newer vLLM adds

Every flag, config field, environment variable, request field and HTTP route that the newer vLLM of three
pairs adds, and what happens when you use it with the plugin. `python tools/build_additions.py` writes this
page from the sources and the shims. For another pair, run [`check`](check.md#what-the-new-vllm-adds) with
`--format markdown`.

| Verdict | Meaning |
|---|---|
| `ignored` | The plugin would ignore it, so a launch that uses it is refused |
| `refused` | A shim declares that it cannot work, so a launch that uses it is refused |
| `carried` | A shim carries it to the plugin |
| `other-hardware` | It is for a GPU or another device, and means nothing on an NPU |
| `handled` | vLLM acts on it in code that the plugin leaves in place, or the plugin reads it itself |
"""


def own_vllm(plugin: str) -> str:
    return str(load_matrix().plugins[plugin].vllm)


def additions(plugin: str) -> tuple[check.Addition, ...]:
    old, new = obtain(own_vllm(plugin), "vllm"), obtain(PAIRS[plugin], "vllm")
    return check.run(obtain(plugin, "vllm_ascend"), old, new).additions


def page(by_plugin: dict[str, tuple[check.Addition, ...]]) -> str:
    lines = INTRODUCTION.splitlines()
    for plugin, found in by_plugin.items():
        lines += ["", f"## vllm-ascend {plugin} on vLLM {PAIRS[plugin]}", ""]
        lines += [f"Added since vLLM {own_vllm(plugin)}: {wording.counts(found)}.", ""]
        lines += wording.as_table(found)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    write_whole(PAGE, page({plugin: additions(plugin) for plugin in PAIRS}))
