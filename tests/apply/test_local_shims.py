"""ASCEND_COMPAT_SHIMS, with toy packages in fresh interpreters."""

import shutil

import pytest

SHIM = """
'''Adds {0}.'''
from ascend_compat import Shim, Wrap
SHIM = Shim(since="0.10.0", actions=[Wrap("vllm.toy:f", after=lambda result: result * 10 + {0})])
"""
CALL = "import ascend_compat, vllm.toy; print(vllm.toy.f())"


@pytest.fixture
def site(toy_site, tmp_path):
    toy_site.label("0.16.0", "0.16.0rc1")
    toy_site.library = shutil.copytree(toy_site.library, tmp_path / "library")
    toy_site.write("my shims/shims/v0_10_0/later.py", SHIM.format(3))
    toy_site.write("my shims/shims/v0_9_0/sooner.py", SHIM.format(2))
    toy_site.write("my shims/shims/_helper.py", "raise SystemExit")
    toy_site.write("my shims/tests/real/test_later.py", "raise SystemExit")
    return toy_site


@pytest.mark.parametrize("named", ["site packages/my shims", "site packages/my shims/shims/", "~/my shims"])
def test_the_folder_is_loaded_in_the_order_of_its_releases(site, named):
    assert site.output(CALL, ASCEND_COMPAT_SHIMS=named, HOME=str(site.folder)) == "123"


def test_its_shims_are_listed_and_skipped_like_ours(site):
    folder = {"ASCEND_COMPAT_SHIMS": str(site.folder / "my shims")}
    assert "sooner" in site.run("-m", "ascend_compat", "doctor", "--format=json", **folder).stdout
    assert site.output(CALL, ASCEND_COMPAT_SKIP="sooner", **folder) == "13"


def test_they_may_stand_in_for_ours_but_not_share_a_name_with_one(site):
    (site.library / "shims/v0_10_0").mkdir()
    (site.library / "shims/v0_10_0/later.py").write_text(SHIM.format(9))
    folder = {"ASCEND_COMPAT_SHIMS": str(site.folder / "my shims")}
    assert site.output(CALL) == "19"
    assert "the id later is taken by shims/v0_10_0/later.py" in site.output(CALL, **folder)
    assert site.output(CALL, ASCEND_COMPAT_SKIP="built-in", **folder) == "123"


def test_a_path_that_is_no_folder_stops_a_launch_and_a_command(site):
    assert "which is not a folder" in site.output(CALL, ASCEND_COMPAT_SHIMS="nowhere")
    done = site.run("-m", "ascend_compat", "doctor", ASCEND_COMPAT_SHIMS="nowhere")
    assert done.returncode and "which is not a folder" in done.stderr + done.stdout
    assert "Traceback" not in done.stderr
