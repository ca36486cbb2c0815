import sys

import pytest

from ascend_compat.verify.pins import plugin_pins, vllm_pins
from ascend_compat.verify.stack import stack_for

INSTALLED = {
    "numpy-2.3.5": [],
    "pandas-3.1.2": ["numpy>=2"],
    "fastapi-0.136.3": [],
    "regex-2026.1": [],
    "numba-0.68.1": ["numpy"],
    "transformers-5.19.0": ["numpy"],
    "xgrammar-0.2.9": ["numpy", "torch"],
    "compressed_tensors-0.17.0": ["torch"],
}


def layer(folder, packages):
    for package, requires in packages.items():
        name, version = package.split("-")
        lines = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {each}" for each in requires)]
        (folder / f"{package}.dist-info").mkdir(parents=True)
        (folder / f"{package}.dist-info/METADATA").write_text("\n".join(lines))
    return folder


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="numpy 1 has no wheels for this Python")
@pytest.mark.parametrize(
    ("plugin", "expected"),
    [
        (["numpy", "fastapi>=0.133", "regex", "absent==1"], []),
        (["fastapi<0.124", "pandas", "transformers==5.5.4"], ["fastapi<0.124"]),
        (["numpy<2", "pandas", "regex", "xgrammar", "transformers"], ["numpy<2", "pandas"]),
        (["triton-ascend==3.2.2", "pandas"], ["numpy==1.26.4", "pandas"]),
        (["triton-ascend===3.6.0+dev1", "pandas"], []),
    ],
)
def test_the_plugins_unmet_pins_are_installed_with_what_depends_on_them(tmp_path, plugin, expected):
    assert plugin_pins(plugin, stack_for(plugin, []), [layer(tmp_path, INSTALLED)]) == expected


def test_vllms_exact_pins_hold_unless_they_are_for_cuda_or_the_plugin_overrules_them(tmp_path):
    layers = [layer(tmp_path, INSTALLED)]
    vllm = ["compressed-tensors==0.20.1", "xgrammar==0.1.29", "numba==0.65.0", "regex<2", "absent==1"]
    assert vllm_pins(vllm, [], layers) == ["compressed-tensors==0.20.1", "xgrammar==0.1.29"]
    plugin = ["xgrammar>=0.1.30", "compressed_tensors>=0.11"]
    assert vllm_pins(vllm, plugin, layers) == ["compressed-tensors==0.20.1"]


def test_the_first_layer_that_has_a_package_decides_its_version(tmp_path):
    layers = [layer(tmp_path / "front", {"regex-1": []}), layer(tmp_path / "back", INSTALLED)]
    assert vllm_pins(["regex==1"], [], layers) == []
    assert vllm_pins(["regex==1"], [], layers[::-1]) == ["regex==1"]
