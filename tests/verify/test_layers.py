import zipfile

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.verify import layers
from ascend_compat.verify.stack import Stack, stack_for


@pytest.mark.parametrize(
    ("plugin", "vllm", "expected"),
    [
        ([], [], "transformers4"),
        (["transformers<=4.57.1"], ["transformers>=4.56.0,<5"], "transformers4"),
        (["transformers>=4.57.4"], ["transformers>=4.56.0,!=5.0.*"], "transformers4"),
        (["transformers==5.5.3"], ["transformers>=4.56.0"], "transformers5"),
        (["transformers>=4.57.4"], ["transformers>=5.5.3"], "transformers5"),
        ([], ['transformers>=5; extra == "bench"'], "transformers4"),
    ],
)
def test_the_set_follows_what_the_releases_ask_for(plugin, vllm, expected):
    assert stack_for(plugin, vllm).packages == expected


def test_the_plugins_pins_come_before_what_vllm_asks_for():
    plugin = ["torch==2.10.0+cpu", "transformers==5.14.1", "triton_ascend===3.2.2+dev1"]
    stack = stack_for(plugin, ["torch==2.13.0", "transformers>=5.16.1"])
    assert stack == Stack("2.10.0", "5.14.1", "3.2.2", ("transformers>=5.16.1",))
    assert stack.torchvision == "0.25.0"
    assert stack_for(["torch==2.8.0"], []) == Stack("2.9.0", "4.57.6", None, ("torch==2.8.0",))


def test_only_a_requirement_that_no_list_knows_is_new(tmp_path):
    (tmp_path / "py_cpuinfo-9.0.dist-info").mkdir()
    requires = ["py-cpuinfo", "ray[cgraph]>=2", "brand-new>=1", 'other; extra == "audio"']
    assert layers.new_requirements(requires, [tmp_path]) == ["brand-new>=1"]


def test_a_failed_install_leaves_nothing_and_a_good_one_is_reused(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_COMPAT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(CompatError, match=r"(?s)pip could not install toy.*No matching distribution"):
        layers._layer("toy", ["toy"], dependencies=False)
    assert not list((tmp_path / "cache").glob("*/layer-*"))

    wheel = tmp_path / "toy-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("toy.py", "")
        archive.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
        archive.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr("toy-1.dist-info/RECORD", "")
    installed = layers._layer("toy", ["toy"], dependencies=False)
    wheel.unlink()
    assert (installed / "toy.py").exists()
    assert layers._layer("toy", ["toy"], dependencies=False) == installed
