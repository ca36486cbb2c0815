"""Options, and fresh interpreters with toy packages that carry only vLLM's and the plugin's labels."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def pytest_addoption(parser):
    parser.addoption(
        "--strict-proofs", action="store_true", help="fail a proof that avoids the plugin's code"
    )
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"--no-skips forbids this: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _own_state(tmp_path_factory):
    """What a test's `verify` keeps must not reach the developer's launches, nor theirs a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


class Site:
    """A site-packages, in which vLLM 0.16.0 has `vllm.toy.f`."""

    def __init__(self, folder, library):
        self.folder, self.library = folder, library
        self.label("0.16.0", "0.14.0rc1")
        self.write("vllm/envs.py", "environment_variables = {}")
        self.write("vllm/toy.py", "def f(): return 1")

    def label(self, vllm, plugin):
        for package, version in (("vllm", vllm), ("vllm_ascend", plugin)):
            self.write(f"{package}/__init__.py")
            self.write(f"{package}/_version.py", f"__version__ = {version!r}")

    def write(self, name, text=""):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(text))

    def declare(self, distribution, *points):
        self.write(f"{distribution}-1.dist-info/METADATA", f"Name: {distribution}")
        self.write(
            f"{distribution}-1.dist-info/entry_points.txt", "\n".join(["[ascend_compat.shims]", *points])
        )

    def run(self, *arguments, **variables):
        """One argument is code."""
        env = {name: value for name, value in os.environ.items() if "ASCEND_COMPAT" not in name}
        paths = os.pathsep.join(map(str, [self.folder, self.folder / "more", self.library]))
        env.update(PYTHONPATH=paths, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", **variables)
        words = arguments if len(arguments) > 1 else ("-c", textwrap.dedent(*arguments))
        command = [sys.executable, *words]
        return subprocess.run(
            command, env=env, cwd=self.folder.parent, capture_output=True, text=True, timeout=120
        )

    def output(self, *arguments, **variables):
        done = self.run(*arguments, **variables)
        return done.stdout.strip() if done.returncode == 0 else f"failed: {done.stdout}{done.stderr}"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A copy of this project with no shims of its own, which would not fit the toys."""
    folder = tmp_path_factory.mktemp("library")
    for name in ("ascend_compat", "features"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("version_matrix.yaml", "pytest_ascend_compat.py", "_ascend_compat_unreached.py"):
        shutil.copy(ROOT / name, folder)
    (folder / "shims").mkdir()
    (folder / "shims/__init__.py").touch()
    return folder


@pytest.fixture
def toy_site(tmp_path, library):
    return Site(tmp_path / "site packages", library)
