"""Plugins that are no release: commits of main, and vendors' builds."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ascend_compat import Has, Shim, Supply
from ascend_compat.resolve import evidence, pins
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.locate import data_path
from ascend_compat.support.assessment import assess
from tests.resolve.test_identify import MATRIX, quick, tree

PIN = "1f486d96a" + "0" * 31
RELEASE_COMMIT = MATRIX.plugins["0.23.0"].pin  # that of vLLM 0.24.0
MODULES = {f"m{number}": "x" * number for number in range(400)}


def shim(id, *when, adapted_in="0.24.0rc1"):
    return Entry(id, Shim(since="0.10.0", adapted_in=adapted_in, when=when, actions=[Supply("vllm:x", 1)]))


CATALOGUE = [shim("setting"), shim("break", Has("vllm.core:new"))]


def main_commit(root, pin=PIN, old_style=False, **modules):
    (root / ".github/workflows").mkdir(parents=True, exist_ok=True)
    if old_style:
        (root / ".github/workflows/pr_test.yaml").write_text(f"  vllm_version: [{pin}, v0.23.0]\n")
        (root / "Dockerfile").write_text("ARG VLLM_TAG=v0.23.0\n")
    else:
        for file, text in zip(evidence.PIN_FILES, ("v0.23.0", pin), strict=True):
            (root / file).write_text(text)
    return tree(root, "vllm_ascend", **modules)


def chosen(plugin, version, matrix=MATRIX, catalogue=CATALOGUE):
    vllm = tree(plugin.parent, version=version, core="new = 1")
    pair = assess(identify(vllm, matrix), identify(plugin, matrix), matrix, catalogue)
    return pair.native, [entry.id for entry in pair.shims]


@pytest.fixture
def sketched(tmp_path):
    sketch = evidence.sketch(tree(tmp_path / "release", "vllm_ascend", **MODULES))
    return replace(
        MATRIX, plugins={**MATRIX.plugins, "0.23.0": MATRIX.plugins["0.23.0"]._replace(sketch=sketch)}
    )


@pytest.mark.parametrize("old_style", [False, True])
def test_a_commit_gets_shims_for_breaks_only_beyond_its_pin_and_its_tag(tmp_path, old_style):
    plugin = main_commit(tmp_path, old_style=old_style)
    assert chosen(plugin, f"0.1.dev1+g{PIN[:9]}") == chosen(plugin, "0.23.0") == (True, ["setting"])
    assert chosen(plugin, "0.1.dev1+gabcdef123") == (False, ["setting", "break"])


def test_a_commit_has_adapted_to_what_its_pin_has_and_to_nothing_else(tmp_path, monkeypatch):
    monkeypatch.setattr(pins, "changes_in", lambda pin: {"in-pin": True, "later": False, "long-ago": False})
    change = Has("vllm.core:new")
    catalogue = [
        shim("in-pin", change),
        shim("later", change, adapted_in="0.23.0rc1"),
        shim("long-ago", change, adapted_in="0.22.1rc1"),
        shim("undated", change, adapted_in="0.23.0rc1"),
    ]
    assert chosen(main_commit(tmp_path), "0.1.dev1+gabcdef123", catalogue=catalogue) == (False, ["later"])


def test_a_releases_branch_is_not_trusted_for_the_pin_that_it_kept(tmp_path, sketched):
    branch = main_commit(tmp_path / "branch", RELEASE_COMMIT, **MODULES, fix="x")
    assert chosen(branch, f"0.24.0+g{RELEASE_COMMIT[:9]}", sketched) == (False, ["setting", "break"])
    main = main_commit(tmp_path / "main", RELEASE_COMMIT)
    assert chosen(main, f"0.24.0+g{RELEASE_COMMIT[:9]}", sketched) == (True, ["setting"])


@quick
@given(edited=st.sets(st.sampled_from(list(MODULES)), max_size=20))
def test_a_vendors_build_is_placed_by_its_code(tmp_path, sketched, edited):
    modules = {name: text + "#" * (name in edited) for name, text in MODULES.items()}
    build = tree(tmp_path, "vllm_ascend", "1.0+vendor", gate="vllm_version_is('0.22.1')", **modules)
    found = identify(build, sketched)
    assert (found.release, found.fork_of, found.written_for) == (None, "0.23.0", "0.23.0")


def test_releases_for_different_vllms_are_not_taken_for_each_others_forks():
    for one in MATRIX.plugins.values():
        others = (other for other in MATRIX.plugins.values() if other.vllm != one.vllm)
        assert max(evidence.likeness(one.sketch, other.sketch) for other in others) < 0.7


def test_the_table_of_pins_names_only_shims_and_pins_that_exist():
    table = json.loads((data_path("shims") / pins.FILE).read_bytes())
    assert table["shims"].keys() <= {entry.id for entry in load_catalogue()}
    assert set(table["pins"]) <= {pin[:12] for pin in MATRIX.pins}
    assert pins.changes_in(table["pins"][-1])["attention-layer-moved"] is True
    assert pins.changes_in(table["pins"][0])["attention-layer-moved"] is False
