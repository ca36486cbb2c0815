"""Another package's shims and the pytest fixture, with a toy distribution in fresh interpreters."""

import pytest

SHIMS = '''
"""Adds a hundred."""
from ascend_compat import Shim, Wrap
SHIM = Shim(since="0.10.0", actions=[Wrap("vllm.toy:f", after=lambda result: result + 100)])
LATER = Shim(since="0.17.0", actions=[Wrap("vllm.toy:f", after=lambda result: result + 20)])
OWN = Shim(since="0.10.0", actions=[Wrap("addon.worker:g", after=str)])
'''
CALL = "import vllm.toy; print(vllm.toy.f())"


@pytest.fixture
def site(toy_site):
    toy_site.label("0.16.0", "0.16.0rc1")
    toy_site.write("addon/__init__.py", "import vllm")
    toy_site.write("addon/worker.py", "def g(): return 2")
    toy_site.write("addon/shims.py", SHIMS)
    toy_site.declare("addon", "addon_hundred = addon.shims", "addon-later = addon.shims : LATER [extra]")
    return toy_site


def launch(site, code=CALL, **variables):
    return site.output(f"import ascend_compat; {code}", **variables)


def run_pytest(site, tests):
    site.write("conftest.py", 'pytest_plugins = ["pytest_ascend_compat"]')
    site.write("test_it.py", tests)
    return site.output("-m", "pytest", "-q", "--rootdir", site.folder, site.folder / "test_it.py")


def test_they_are_selected_and_skipped_like_our_own(site):
    assert launch(site) == "101"
    assert launch(site, ASCEND_COMPAT_SKIP="addon-hundred") == "1"


def test_the_package_can_still_import_its_shim_module(site):
    assert launch(site, "import vllm, addon.shims; print(addon.shims.LATER.since)") == "0.17.0"


def test_importing_the_shim_module_may_itself_start_the_launch(site):
    assert site.output(f"import addon.shims; {CALL}") == "101"


def test_a_namespace_package_is_searched_in_every_portion(site):
    site.write("space/other.py")
    site.write("more/space/shims.py", SHIMS)
    site.declare("addon", "spaced = space.shims")
    assert launch(site) == "101"


def test_two_packages_cannot_share_an_id(site):
    site.write("rival.py", SHIMS)
    site.declare("rival", "addon_hundred = rival")
    assert "the id addon-hundred is taken" in launch(site)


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
    assert message in launch(site)
    assert launch(site, ASCEND_COMPAT_SKIP="bad") == "1"


def test_a_shim_on_the_packages_own_code_is_applied_or_refused(site):
    site.declare("addon", "own = addon.shims:OWN")
    code = "import addon.worker; print(repr(addon.worker.g()))"
    assert launch(site, code) == "'2'"
    site.write("addon/__init__.py")
    site.write("addon/worker.py", "import vllm\ndef g(): return 2")
    assert "addon.worker is still loading" in launch(site, code)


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
    assert "4 passed, 1 xfailed" in run_pytest(site, tests)


def test_the_fixture_does_not_apply_a_shim_twice(site):
    tests = """
        import ascend_compat

        def test_it(apply_shims):
            apply_shims("addon-hundred")
    """
    assert "shim addon-hundred is on already" in run_pytest(site, tests)
