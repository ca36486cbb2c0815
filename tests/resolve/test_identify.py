import subprocess
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ascend_compat import Has, Lacks, Shim, Supply
from ascend_compat.resolve import evidence, probe
from ascend_compat.resolve.features import feature_files
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.resolve.results import Record, Results
from ascend_compat.support.assessment import assess
from ascend_compat.support.staleness import digests

MATRIX = load_matrix()
quick = settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])


def tree(root, package="vllm", version=None, commit=None, **modules):
    folder = root / package
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in {"__init__": "", **modules}.items():
        (folder / f"{name}.py").write_text(source)
    if version:
        labels = (
            f"__version__: str\n__version__ = version = {version!r}\n__commit_id__ = commit_id = {commit!r}"
        )
        (folder / "_version.py").write_text(labels, encoding="utf-8-sig", newline="\r\n")
    return folder


@pytest.mark.parametrize(
    ("version", "release", "commit"),
    [
        ("0.10.1.1", "0.10.1.1", None),
        ("0.8.5.post1", None, None),
        ("0.26.0+empty", "0.26.0", None),
        ("v0.20.1+cpu", "0.20.1", None),
        ("0.23.1rc1.dev1388+gb44311b6e.d20260722.cu132", None, "b44311b6e"),
        ("0.1.dev1+g89a77b108", "0.16.0", "89a77b108"),
        ("0.16.0rc2.dev87+g0b20469c6", None, "0b20469c6"),
        ("0.19.1.dev0+g2a69949bd.d20260417", "0.19.0", "2a69949bd"),
        ("0.28.1+dtk2604.torch2110.2609111625.ge8fe1b", None, "e8fe1b"),
        (None, None, None),
    ],
)
def test_labels_seen_in_the_wild(tmp_path, version, release, commit):
    found = identify(tree(tmp_path, version=version), MATRIX)
    assert (found.version, found.release, found.commit, found.exact) == (
        version or "dev",
        release,
        commit,
        False,
    )


def test_a_release_number_on_another_commit_is_not_that_release(tmp_path):
    assert identify(tree(tmp_path, version="0.26.0", commit="gd02df748b"), MATRIX).release is None


@quick
@given(
    release=st.sampled_from([name for name in MATRIX.vllm if MATRIX.vllm[name].commits]),
    size=st.integers(7, 40),
)
def test_hashes_match_by_prefix_of_any_length(tmp_path, release, size):
    commit = (MATRIX.vllm[release].commits[0] + "0" * 40)[:size]
    assert identify(tree(tmp_path, version=f"0.1.dev1+g{commit}"), MATRIX).release == release


@pytest.mark.parametrize("layout", ["branch", "packed", "detached", "worktree"])
def test_the_live_git_head_beats_the_label(tmp_path, layout):
    def git(*words):
        command = [
            "git",
            "-C",
            tmp_path / "repo",
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.com",
            *words,
        ]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    package = tree(tmp_path / "repo", version="0.16.0", commit="g89a77b108")
    git("init")
    git("add", ".")
    git("commit", "-m", "one")
    if layout == "worktree":
        git("worktree", "add", "../other")
        package = tmp_path / "other/vllm"
    git(*{"packed": ["pack-refs", "--all"], "detached": ["checkout", "--detach"]}.get(layout, ["status"]))
    found = identify(package, MATRIX)
    assert (found.commit, found.release) == (git("rev-parse", "HEAD"), None)


def test_metadata_is_the_last_resort_under_any_distribution_name(tmp_path):
    for name, top, version in [("vllm_ascend", "vllm_ascend", "9"), ("vendor_llm", "vllm", "0.16.0+vendor")]:
        (info := tmp_path / f"{name}-1.dist-info").mkdir()
        (info / "top_level.txt").write_text(top)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}")
    assert identify(tree(tmp_path), MATRIX).release == "0.16.0"
    assert identify(tree(tmp_path, version="0.15.0"), MATRIX).release == "0.15.0"


def test_a_plugin_from_main_is_known_by_its_pin_files_then_by_its_gates(tmp_path):
    gates = "vllm_version_is('0.9.1') or vllm_version_is('v0.25.1')"
    plugin = tree(tmp_path, "vllm_ascend", "0.19.1rc2.dev900+gabcdef1", ops=gates)
    assert identify(plugin, MATRIX).written_for == "0.25.1"
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/vllm-release-tag.commit").write_text("v0.26.0\r\n")
    (tmp_path / ".github/vllm-main-verified.commit").write_text("d02df748bf9efd\n")
    found = identify(plugin, MATRIX)
    assert (found.written_for, found.release) == ("0.26.0", None)
    pinned = identify(tree(tmp_path, version="0.1.dev1+gd02df748b"), MATRIX)
    assert assess(pinned, found, MATRIX, []).status == "native"


def entry(name, since, *when):
    return Entry(name, Shim(since=since, adapted_in="0.15.0rc1", when=when, actions=[Supply("vllm:x", 1)]))


CATALOGUE = [entry("early", "0.15.0", Has("vllm.core:early")), entry("late", "0.16.0", Has("vllm.core:late"))]
LABELS = st.sampled_from([*MATRIX.vllm, "dev", "0.1.dev1+ge5588e49b", "0.16.0rc2.dev87+g0b20469c6"])


@quick
@given(label=LABELS, changes=st.sets(st.sampled_from(["early", "late"])))
def test_the_code_decides_the_shims_whatever_the_label_says(tmp_path, label, changes):
    vllm = tree(tmp_path, version=label, core="".join(f"{name} = 1\n" for name in changes))
    plugin = tree(tmp_path, "vllm_ascend", "0.14.0rc1")
    pair = assess(identify(vllm, MATRIX), identify(plugin, MATRIX), MATRIX, CATALOGUE)
    assert {each.id for each in pair.shims} == changes
    assert pair.status != "native" or not changes


def test_a_plugin_that_has_adapted_between_releases_is_left_alone(tmp_path):
    catalogue = [entry("convert", "0.16.0", Lacks("vllm_ascend.sample", "logits"))]
    vllm = identify(tree(tmp_path, version="0.16.0"), MATRIX)

    def shims(source):
        plugin = tree(tmp_path, "vllm_ascend", "0.14.1.dev3+gabcdef1", sample=source)
        return len(assess(vllm, identify(plugin, MATRIX), MATRIX, catalogue).shims)

    assert (shims("probs"), shims("logits")) == (1, 0)


def test_a_recorded_status_holds_only_for_the_code_and_shims_that_ran(tmp_path):
    vllm = tree(tmp_path, version="0.1.dev1+gabcdef1", core="early = 1\nlate = 1")
    plugin = tree(tmp_path, "vllm_ascend")
    passed = dict.fromkeys(feature_files(), Record("same"))
    matrix = replace(
        MATRIX,
        vllm={**MATRIX.vllm, "0.16.0": MATRIX.vllm["0.16.0"]._replace(code=(evidence.fingerprint(vllm),))},
        plugins={"0.14.0rc1": MATRIX.plugins["0.14.0rc1"]._replace(code=(evidence.fingerprint(plugin),))},
        folder=None,
        embedded={("0.14.0rc1", "0.16.0"): Results(passed, digests(CATALOGUE), open=())},
    )

    def status(skip=()):
        return assess(identify(vllm, matrix), identify(plugin, matrix), matrix, CATALOGUE, skip).status

    assert (status(), status(["late"])) == ("bridged", "unverified")
    tree(tmp_path, version="0.16.0", edit="x = 1")
    assert status() == "unverified"


@pytest.mark.parametrize(("release", "believes"), [("0.15.1", "0.15.0"), ("0.16.0", "0.16.0")])
def test_gates_take_a_patch_release_for_the_plugins_own(tmp_path, release, believes):
    vllm, plugin = tree(tmp_path, version=release), tree(tmp_path, "vllm_ascend", "0.15.0rc1")
    assert assess(identify(vllm, MATRIX), identify(plugin, MATRIX), MATRIX, []).believes == believes


SOURCE = """\
LIMIT: int = 1
class A(
    Base,
):
# a comment at the margin
    async def f(
        self, first
    ) -> None:
        def inner(): ...
    def f_other(self, second): ...
class B:
    def g(self): ...
"""


@pytest.mark.parametrize(
    ("target", "text", "found"),
    [
        ("vllm.m", "", True),
        ("vllm.absent", "", False),
        ("vllm.m:LIMIT", "", True),
        ("vllm.m:A.f", "first", True),
        ("vllm.m:A.f", "inner", True),
        ("vllm.m:A.f", "second", False),
        ("vllm.m:A.g", "", False),
        ("vllm.m:A.inner", "", False),
        ("vllm.m:g", "", False),
    ],
)
def test_a_probe_reads_only_its_definition(tmp_path, target, text, found):
    vllm = tree(tmp_path, m=SOURCE)
    assert probe.hold([Has(target, text)], "vllm", vllm) is found
    assert probe.hold([Lacks(target, text)], "vllm", vllm) is not found
