"""vLLM main, as a git repository that goes from 0.14.1 to 0.16.0 a few real files at a time."""

import shutil
import subprocess

import pytest

from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.identify import identify
from ascend_compat.sources import obtain
from ascend_compat.support.assessment import assess

pytestmark = pytest.mark.sources

# Each commit takes these paths from a release, and so brings the changes behind these shims.
STEPS = [
    ("0.15.0", ["v1/worker/gpu/sample"], {"v2-sampling-metadata-deleted"}),
    ("0.15.0", ["v1/worker/kv_connector_model_runner_mixin.py"], {"kv-connector-steps-deleted"}),
    ("0.15.0", ["."], None),
    ("0.16.0", ["v1/sample"], {"rejection-sampling-takes-logits"}),
    ("0.16.0", ["compilation"], {"compilation-passes-moved"}),
    ("0.16.0", ["v1/kv_offload"], {"transfer-result-dataclass"}),
    ("0.16.0", ["."], None),
]


def take(release, path, checkout):
    source, target = obtain(release, "vllm").package_dir / path, checkout / "vllm" / path
    if source.is_file():
        shutil.copyfile(source, target)
    else:
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.json", "_version.py", "__pycache__"))


def test_each_commit_gets_only_the_shims_that_it_needs(tmp_path):
    plugin = identify(obtain("0.14.0rc1", "vllm_ascend").package_dir)
    catalogue = [entry for entry in load_catalogue() if entry.shim.span.has_plugin("0.14.0rc1")]

    def git(*args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "gc.auto=0"]
        subprocess.run(["git", "-C", tmp_path, *identity, *args], check=True, capture_output=True)

    def commit(release, paths):
        for path in paths:
            take(release, path, tmp_path)
        # No commit on main is a release to the letter, so the probes must decide.
        (tmp_path / "vllm/on_main.py").touch()
        git("add", "--all")
        git("commit", "--allow-empty", "--message", f"Take {paths} from {release}")

    def shims(spec):
        pair = assess(identify(obtain(spec, "vllm").package_dir), plugin)
        assert (pair.status, pair.vllm.exact) == ("unverified", False)
        return {entry.id for entry in pair.shims}

    def of_release(release):
        return {entry.id for entry in catalogue if entry.shim.span.has_vllm(release)}

    git("init")
    commit("0.14.1", ["."])
    git("tag", "v0.14.2rc0")  # so every commit's version number sorts before 0.15.0
    expected = [of_release("0.14.1")]
    assert shims(str(tmp_path)) == expected[0]
    for release, paths, added in STEPS:
        commit(release, paths)
        expected.append(expected[-1] | added if added else of_release(release))
        assert expected[-1] != expected[-2]
        assert shims(str(tmp_path)) == expected[-1], (release, paths)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "cache"))
        assert shims(f"{tmp_path}@HEAD~3") == expected[-4]
