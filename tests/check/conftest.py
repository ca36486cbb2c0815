import re
import textwrap

import pytest

from ascend_compat import check
from ascend_compat.sources import Source

GATE = "def vllm_version_is(version): ...\n"


def write_package(folder, text, first):
    """Write a toy package. A line `#> path.py` starts another file; the text before it goes to `first`."""
    parts = re.split(r"^#> (\S+)\n", textwrap.dedent(text).lstrip("\n"), flags=re.MULTILINE)
    for name, body in [("__init__.py", ""), (first, parts[0]), *zip(parts[1::2], parts[2::2], strict=True)]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(body, encoding="utf-8")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def sources(tmp_path):
    """(plugin, old, new): a toy plugin, with `vllm.core` at 1.0.0 and at 2.0.0."""

    def build(plugin, old, new):
        made = []
        for folder, text, first, version in (
            ("the plugin/vllm_ascend", plugin, "use.py", "1.0.0"),
            ("old/vllm", old, "core.py", "1.0.0"),
            ("new/vllm", new, "core.py", "2.0.0"),
        ):
            if text is not None:
                write_package(tmp_path / folder, text, first)
            made.append(None if text is None else Source(tmp_path / folder, version, folder))
        (made[0].package_dir / "utils.py").write_text(GATE)
        return made

    return build


@pytest.fixture
def findings(sources):
    """The findings of an upgrade. Staying on either vLLM must give none."""

    def run(plugin, old, new):
        plugin, old, new = sources(plugin, old, new)
        for same in filter(None, (old, new)):
            assert check.run(plugin, same, same, shims=False).findings == ()
        report = check.run(plugin, old, new, shims=False)
        assert report.complete
        return report.findings

    return run


@pytest.fixture
def breaks(findings):
    """The findings as "kind symbol member", without the toy module's name."""

    def run(plugin, old, new):
        found = findings(plugin, old, new)
        return sorted(
            f"{f.kind} {f.symbol.removeprefix('vllm.core.')} {f.member or ''}".strip() for f in found
        )

    return run
