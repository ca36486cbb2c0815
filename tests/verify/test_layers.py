import zipfile

import pytest

from ascend_compat.errors import CompatError
from ascend_compat.verify import layers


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
    assert layers.dependency_set(plugin, vllm) == expected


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
