import json
import subprocess
from types import SimpleNamespace

import pytest

from ascend_compat.matrix import running
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.support.assessment import assess


def repository(folder, package, **files):
    """Returns the key of its one commit."""
    for name, text in {f"{package}/__init__.py": "", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git = ["git", "-C", folder, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    for command in (["init"], ["add", "."], ["commit", "-m", "one"], ["rev-parse", "HEAD"]):
        done = subprocess.run([*git, *command], check=True, capture_output=True, text=True)
    return f"g{done.stdout[:9]}"


@pytest.fixture
def commits(bench, tmp_path, monkeypatch):
    """A commit of each side, run once."""
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "cache"))
    plugin, vllm, release = tmp_path / "my plugin", tmp_path / "vllm", tmp_path / "release/vllm"
    release.mkdir(parents=True)
    (release / "__init__.py").touch()
    bench.file.write_text(
        bench.file.read_text().replace("0.14.1: {}", f"0.14.1: {{code: [{identify(release).code}]}}")
    )
    monkeypatch.setattr(running, "obtain", lambda *release_of: SimpleNamespace(package_dir=release))
    tag = {".github/vllm-release-tag.commit": "v0.14.1"}
    keys = repository(plugin, "vllm_ascend", **tag), repository(vllm, "vllm", **{"vllm/later.py": ""})
    monkeypatch.setattr(
        running,
        "environment",
        lambda *sides: SimpleNamespace(vllm="main", stack=None, chip=None, machine=None),
    )
    written = bench.file.read_text()
    assert bench.command("--run", "--plugin", f"{plugin}@HEAD", "--vllm", f"{vllm}@HEAD") == 0, bench.err
    assert bench.file.read_text() == written
    return plugin, vllm, keys


def launched(bench, plugin, vllm):
    matrix = load_matrix(bench.file)
    return assess(identify(vllm / "vllm", matrix), identify(plugin / "vllm_ascend", matrix), matrix).status


def test_commits_are_recorded_and_shown_without_their_clones(bench, commits):
    *_, (plugin, vllm) = commits
    assert (bench.file.parent / f"results/{plugin}/{vllm}.json").is_file()
    bench.command("--format", "json", "--plugin", plugin)
    cells = {cell["vllm"]: cell["status"] for cell in json.loads(bench.out)["cells"]}
    assert cells == {"0.14.1": "native", vllm: "bridged"}
    for format in ("text", "markdown", "svg", "github"):
        assert bench.command("--format", format) == 0
        assert (vllm in bench.out) == (format in ("text", "markdown"))


def test_a_launch_on_those_commits_has_their_results_until_the_code_is_edited(bench, commits):
    plugin, vllm, _ = commits
    assert launched(bench, plugin, vllm) == "bridged"
    (vllm / "vllm/later.py").write_text("edited = True")
    assert launched(bench, plugin, vllm) == "unverified"


def test_a_commit_is_run_only_when_its_tree_is_given(bench, commits):
    plugin, vllm, keys = commits
    assert bench.command("--run", "--force", "--plugin", keys[0], "--vllm", keys[1]) == 2
    assert "DIR@GITREF" in bench.err
    assert (bench.command("--run", "--plugin", plugin, "--vllm", vllm), bench.launches) == (0, [])
