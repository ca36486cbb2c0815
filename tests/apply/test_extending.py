"""Another package's shims and the pytest fixture, with a toy distribution in fresh interpreters."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHIMS = '''
"""Adds a hundred."""
from ascend_compat import Shim, Wrap
SHIM = Shim(since="0.10.0", actions=[Wrap("vllm.toy:f", after=lambda result: result + 100)])
LATER = Shim(since="0.17.0", actions=[Wrap("vllm.toy:f", after=lambda result: result + 20)])
OWN = Shim(since="0.10.0", actions=[Wrap("addon.worker:g", after=str)])
'''
CALL = "import vllm.toy; print(vllm.toy.f())"


class Site:
    """A site-packages with toys that carry vLLM's and the plugin's labels, and the distribution `addon`."""

    def __init__(self, folder, library):
        self.folder, self.library = folder, library
        for package, version in (("vllm", "0.16.0"), ("vllm_ascend", "0.16.0rc1")):
            self.write(f"{package}/__init__.py")
            self.write(f"{package}/_version.py", f"__version__ = {version!r}")
        self.write("vllm/toy.py", "def f(): return 1")
        self.write("addon/__init__.py", "import vllm")
        self.write("addon/worker.py", "def g(): return 2")
        self.write("addon/shims.py", SHIMS)
        self.declare("addon", "addon_hundred = addon.shims", "addon-later = addon.shims : LATER [extra]")

    def write(self, name, text=""):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(text))

    def declare(self, distribution, *points):
        self.write(f"{distribution}-1.dist-info/METADATA", f"Name: {distribution}")
        self.write(
            f"{distribution}-1.dist-info/entry_points.txt", "\n".join(["[ascend_compat.shims]", *points])
        )

    def python(self, *arguments, **variables):
        env = {name: value for name, value in os.environ.items() if "ASCEND_COMPAT" not in name}
        paths = [self.folder, self.folder / "more", self.library]
        env.update(
            PYTHONPATH=os.pathsep.join(map(str, paths)), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", **variables
        )
        command = [sys.executable, *arguments]
        done = subprocess.run(command, env=env, cwd=self.folder, capture_output=True, text=True)
        return done.stdout.strip() if done.returncode == 0 else f"failed: {done.stdout}{done.stderr}"

    def launch(self, code=CALL, **variables):
        return self.python("-c", f"import ascend_compat; {code}", **variables)

    def pytest(self, tests):
        self.write("conftest.py", 'pytest_plugins = ["pytest_ascend_compat"]')
        self.write("test_it.py", tests)
        return self.python("-m", "pytest", "-q", "test_it.py")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """This project without its own shims, which would not fit the toys."""
    folder = tmp_path_factory.mktemp("library")
    shutil.copytree(ROOT / "ascend_compat", folder / "ascend_compat")
    for name in ("version_matrix.yaml", "pytest_ascend_compat.py"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "features", folder / "features")
    (folder / "shims").mkdir()
    (folder / "shims/__init__.py").touch()
    return folder


@pytest.fixture
def site(tmp_path, library):
    return Site(tmp_path / "site packages", library)


def test_they_are_selected_and_skipped_like_our_own(site):
    assert site.launch() == "101"
    assert site.launch(ASCEND_COMPAT_SKIP="addon-hundred") == "1"


def test_the_package_can_still_import_its_shim_module(site):
    assert site.launch("import vllm, addon.shims; print(addon.shims.LATER.since)") == "0.17.0"


def test_importing_the_shim_module_may_itself_start_the_launch(site):
    assert site.python("-c", f"import addon.shims; {CALL}") == "101"


def test_a_namespace_package_is_searched_in_every_portion(site):
    site.write("space/other.py")
    site.write("more/space/shims.py", SHIMS)
    site.declare("addon", "spaced = space.shims")
    assert site.launch() == "101"


def test_two_packages_cannot_share_an_id(site):
    site.write("rival.py", SHIMS)
    site.declare("rival", "addon_hundred = rival")
    assert "the id addon-hundred is taken" in site.launch()


@pytest.mark.parametrize(
    ("point", "source", "message"),
    [
        ("bad = addon.gone", "", "entry point bad in ascend_compat.shims: no module addon.gone"),
        ("bad = bad", "SHIM = 3", "bad.py: SHIM: expected a Shim, got 3"),
        ("bad = bad", f"{SHIMS}import vllm.toy", "Move that import into a function"),
    ],
)
def test_a_faulty_shim_is_named(site, point, source, message):
    site.write("bad.py", source)
    site.declare("addon", point)
    assert message in site.launch()


def test_a_shim_on_the_packages_own_code_is_applied_or_refused(site):
    site.declare("addon", "own = addon.shims:OWN")
    code = "import addon.worker; print(repr(addon.worker.g()))"
    assert site.launch(code) == "'2'"
    site.write("addon/__init__.py")
    site.write("addon/worker.py", "import vllm\ndef g(): return 2")
    assert "addon.worker is still loading" in site.launch(code)


def test_the_fixture_applies_and_undoes_and_switches_nothing_on(site):
    tests = """
        import os, sys, pytest

        def test_loading_it_imports_nothing():
            assert "ascend_compat" not in sys.modules

        def test_by_id_whatever_the_range(apply_shims):
            undo = apply_shims("addon-later")
            import vllm.toy
            assert vllm.toy.f() == 21
            undo()
            assert vllm.toy.f() == 1

        @pytest.mark.xfail(raises=ZeroDivisionError, strict=True)
        def test_by_object_until_the_test_fails(apply_shims):
            import addon.shims, vllm.toy
            apply_shims(addon.shims.SHIM)
            apply_shims(addon.shims.LATER)
            1 / (vllm.toy.f() - 121)

        def test_an_unknown_id(apply_shims):
            with pytest.raises(pytest.fail.Exception, match="no shim is called 'nope'"):
                apply_shims("nope")

        def test_nothing_is_left():
            import vllm.toy, vllm_ascend
            assert vllm.toy.f() == 1
            assert not [name for name in os.environ if "ASCEND_COMPAT" in name]
    """
    assert "4 passed, 1 xfailed" in site.pytest(tests)


def test_the_fixture_does_not_apply_a_shim_twice(site):
    tests = """
        import ascend_compat

        def test_it(apply_shims):
            apply_shims("addon-hundred")
    """
    assert "shim addon-hundred is on already" in site.pytest(tests)
