"""The comparison of device calls can fail, and does not fail by chance."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ascend_compat.sources.metadata import Metadata, write_dist_info
from ascend_compat.verify.environment import environment
from ascend_compat.verify.feature_plan import FeaturePlan
from ascend_compat.verify.launch import Launcher, new_log
from ascend_compat.verify.scenarios import run_scenario

pytestmark = pytest.mark.real

PAIR = "0.30.0rc2", "0.31.0"
#: For each planted shim: the feature, the first call that differs, and whether the output is wrong.
FAULTS = {
    "dropped_argument": ("moe", "moe_gating_top_k differs in bias_opt", True),
    "changed_dtype": ("dense", "aten.to is added", False),
    "slot_off_by_one": ("dense", "slot_mapping_kernel differs in positions_ptr.values", True),
    "swapped_shards": (
        "dense",
        "aten.copy_ differs in src.values|aten.linear differs in weight.values",
        True,
    ),
    "missing_stream_wait": ("dense", "stream.wait_stream is missing", False),
    "extra_synchronisation": ("dense", "aten.item is added", False),
    "wrong_scalar": ("dense", "npu_rms_norm differs in epsilon", False),
    "changed_strides": ("dense", "aten.contiguous is added|aten.clone is added", False),
    "blocking_copy": ("dense", "aten.copy_ differs in non_blocking", False),
    "wrong_stream": ("dense", "differs in stream", False),
    "graph_not_used": ("async-scheduling", "is missing", False),
    "smaller_cache": ("dense", "aten.zeros differs in size", False),
    "weight_on_the_host": ("dense", "is missing|differs in self", False),
    "scaled_weight": ("dense", "aten.copy_ differs in src.values", False),
    "cache_not_cleared": ("dense", "aten.zeros is missing", False),
    "other_blocks": ("dense", "aten.copy_ differs in src.values", False),
    "other_seed": ("sampled", "differs in generator", True),
    "other_collective": ("expert-parallel", "c10d.allreduce_ is missing|is added", False),
    "other_grid": ("dense", "differs in .*grid", False),
    "other_batches": ("dense", "differs in", False),
}


@pytest.fixture(scope="module")
def with_planted_shims(tmp_path_factory):
    """The pair, beside a package that brings all twenty. Its native pair does not get that package."""
    folder = tmp_path_factory.mktemp("planted")
    shutil.copy(Path(__file__).with_name("planted_shims.py"), folder)
    points = "".join(f"{name} = planted_shims:{name}\n" for name in FAULTS)
    write_dist_info(folder, "planted_shims", Metadata("1", (), f"[ascend_compat.shims]\n{points}"))
    env = environment(*PAIR)
    return replace(env, variables={**env.variables, "PYTHONPATH": str(folder)})


@pytest.mark.parametrize("fault", FAULTS)
def test_the_trace_shows_a_planted_fault(fault, with_planted_shims):
    feature, first_difference, wrong_output = FAULTS[fault]
    result = run_scenario(with_planted_shims, feature, skip=[name for name in FAULTS if name != fault])
    assert result.result == "differs" and result.calls and result.calls.differences, result
    headline = result.calls.differences[0].partition("\n")[0]
    assert (bool(re.search(first_difference, headline)), result.wrong_output) == (True, wrong_output), (
        headline
    )


def test_the_pair_passes_without_the_planted_faults(with_planted_shims):
    result = run_scenario(with_planted_shims, "dense", skip=list(FAULTS))
    assert (
        result.passed and result.calls.compared > 1000 and result.calls.declared == ("padding-mask-buffer",)
    )


@pytest.mark.parametrize(
    ("plugin", "vllm", "features"),
    [(*PAIR, ["graph", "preemption", "sampling-options"]), ("0.35.0rc1", "0.36.0", ["data-parallel"])],
)
def test_ten_runs_give_the_same_trace(plugin, vllm, features):
    env = environment(plugin, vllm)
    pair = Launcher(env, {}, new_log(env, "ten-runs"))
    job = FeaturePlan(pair, features).job(pair)

    def traces():
        launched = pair.launch(job)
        return [launched.traces(feature) for feature in features]

    first = traces()
    assert all(first)
    assert [traces() == first for _ in range(9)] == [True] * 9
