"""Faults that only a whole feature shows. Each passes with its shim, and is caught without it."""

import re

import pytest

from ascend_compat.verify.environment import environment
from ascend_compat.verify.scenarios import run_scenario

pytestmark = pytest.mark.real

FAULTS = [
    ("pipeline-passes-tokens-back", "0.15.0rc1", "0.16.0", "pipeline-parallel", "wrong output"),
    ("dummy-run-counts-loras", "0.15.0rc1", "0.16.0", "lora", "the adapter changed nothing"),
    ("balance-scheduler-gated", "0.15.0rc1", "0.16.0", "balance-scheduler", "did not run.*balance_gather"),
    ("window-blocks-outlive-steps", "0.23.0", "0.24.0", "recompute-scheduler", "num_in_flight_tokens"),
    (
        "quantised-layer-is-routed-experts",
        "0.23.0",
        "0.24.0",
        "w8a8-compressed-tensors",
        "Observed exception",
    ),
    ("balancer-finds-routed-experts", "0.23.0", "0.24.0", "eplb", "no attribute"),
    ("dummy-prefill-not-yet", "0.35.0rc1", "0.36.0", "dense", "is_prefill"),
    ("triton-utils-import-gluon", "0.26.0rc1", "0.27.1", "dense", "triton.experimental"),
]


@pytest.mark.parametrize(
    ("shim", "plugin", "vllm", "feature", "error"), FAULTS, ids=[row[0] for row in FAULTS]
)
class TestAFault:
    def test_is_fixed(self, shim, plugin, vllm, feature, error):
        result = run_scenario(environment(plugin, vllm), feature)
        assert result.passed and shim in result.shims, result

    def test_is_caught_without_its_shim(self, shim, plugin, vllm, feature, error):
        result = run_scenario(environment(plugin, vllm), feature, skip=[shim])
        assert not result.passed and re.search(error, result.error), result
