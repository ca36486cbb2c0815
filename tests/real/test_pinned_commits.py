"""Commits of the plugin's main, each on the commit of vLLM that it pins."""

import os

import pytest

from ascend_compat.resolve.identify import identify
from ascend_compat.sources import obtain
from ascend_compat.verify.environment import environment
from ascend_compat.verify.scenarios import run_scenario

VLLM, PLUGIN = os.environ.get("VLLM_CLONE"), os.environ.get("VLLM_ASCEND_CLONE")


@pytest.mark.real
@pytest.mark.skipif(not (VLLM and PLUGIN), reason="needs VLLM_CLONE and VLLM_ASCEND_CLONE")
@pytest.mark.parametrize("plugin", ["185462da5", "90b2cdb522", "70f41127cc", "ee804ce23e", "922e5c163b"])
def test_a_commit_generates_on_its_pin_with_shims_on(plugin):
    source = obtain(f"{PLUGIN}@{plugin}", "vllm_ascend")
    result = run_scenario(environment(source, f"{VLLM}@{identify(source.package_dir).pin}"), "dense")
    assert result.passed, result
