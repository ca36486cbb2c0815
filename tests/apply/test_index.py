"""A launch loads only the shims that can apply, and sees every change to them."""

import json
import os
import shutil

import pytest

from ascend_compat.resolve import catalogue

LAUNCH = """
import sys, ascend_compat, vllm.toy
loaded = [name.rpartition(".")[2] for name in sys.modules if name.startswith("ascend_compat.shims.v")]
print(vllm.toy.f(), *sorted(name for name in loaded if not name.startswith("v0")), "yaml" in sys.modules)
"""


@pytest.fixture
def shim(toy_site, library):
    def write(folder, name, adapted_in="0.15.0rc1", change="result + 100"):
        (library / "shims" / folder).mkdir(exist_ok=True)
        (library / "shims" / folder / f"{name}.py").write_text(
            "from ascend_compat import Shim, Wrap\n"
            f"SHIM = Shim(since='0.10.0', adapted_in={adapted_in!r},"
            f" actions=[Wrap('vllm.toy:f', after=lambda result: {change})])"
        )

    yield write
    for folder in [*library.glob("shims/v*"), library / ".index"]:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def launch(toy_site):
    return lambda **variables: toy_site.output(LAUNCH, PYTHONDONTWRITEBYTECODE="1", **variables)


def test_only_the_first_launch_in_a_checkout_loads_them_all(shim, launch):
    shim("v0_10_0", "needed")
    shim("v0_10_0", "outdated", adapted_in="0.13.0rc1")
    assert [launch(), launch()] == ["101 needed outdated True", "101 needed False"]


def test_a_new_an_edited_and_a_deleted_shim_are_seen_at_once(shim, launch, library):
    shim("v0_10_0", "first", adapted_in="0.13.0rc1")
    assert launch().startswith("1 ")
    shim("v0_10_0", "first", adapted_in="0.15.0rc1")  # of the same size
    assert launch().startswith("101 ")
    shim("v0_11_0", "second")
    assert launch().startswith("201 ")
    (library / "shims/v0_10_0/first.py").unlink()
    assert launch().startswith("101 second")


@pytest.fixture
def installed(shim, launch, library):
    """The index as a wheel has it: stamped with the sizes alone, and written after the shims."""
    shim("v0_10_0", "first", adapted_in="0.13.0rc1")
    launch()
    index = library / ".index/shims.json"
    stamp, content = json.loads(index.read_text())
    index.write_text(json.dumps([stamp.split()[0], content]))
    for file in (library / "shims/v0_10_0/first.py", index):
        os.utime(file, (1000, 1000))
    assert launch() == "1 False"


def test_an_edit_that_keeps_the_length_counts_in_an_installed_copy(installed, shim, launch):
    shim("v0_10_0", "first", adapted_in="0.15.0rc1")
    assert launch() == "101 first False"


def test_an_installer_that_writes_the_shims_last_does_not_outdate_the_index(installed, shim, launch):
    shim("v0_10_0", "first", adapted_in="0.13.0rc1")
    assert launch() == "1 False"


def test_a_launch_with_a_current_index_does_not_import_msgspec(installed, toy_site):
    assert toy_site.output("import sys, ascend_compat, vllm.toy; print('msgspec' in sys.modules)") == "False"


@pytest.mark.parametrize("damage", ["", "[1", "3", '["stale", []]'])
def test_a_damaged_index_is_made_again(shim, launch, library, damage):
    shim("v0_10_0", "needed")
    launch()
    for file in (library / ".index").iterdir():
        file.write_text(damage)
    assert [launch(), launch()] == ["101 needed True", "101 needed False"]
    assert json.loads((library / ".index/shims.json").read_text())


def test_a_launch_that_cannot_write_the_index_goes_on(shim, launch, library):
    shim("v0_10_0", "needed")
    (library / ".index").write_text("in the way")
    assert launch() == "101 needed True"
    (library / ".index").unlink()


def test_folders_are_ordered_by_version(shim, launch):
    for digit, folder in enumerate(["v0_9_0", "v0_10_1", "v0_10_1_1", "v0_100_0", "v1_0_0"], 2):
        shim(folder, f"s{9 - digit}", change=f"result * 10 + {digit}")
    assert launch().startswith("123456 ")


def test_a_shim_that_cannot_load_can_be_skipped(shim, launch):
    shim("v0_10_0", "needed")
    shim("v0_10_0", "faulty", change="(")
    assert "set ASCEND_COMPAT_SKIP=faulty" in launch()
    assert launch(ASCEND_COMPAT_SKIP="Faulty").startswith("101 needed")
    assert "SyntaxError" in launch()


def test_the_index_selects_what_the_whole_catalogue_would():
    def wanted(span):
        return span.has_vllm("0.16.0") and span.has_plugin("0.14.0rc1")

    whole = [entry.id for entry in catalogue.load_catalogue() if wanted(entry.shim.span)]
    assert whole and [entry.id for entry in catalogue.load_catalogue(wanted)] == whole
