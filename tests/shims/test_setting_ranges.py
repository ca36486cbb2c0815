"""Each Setting's probes pick the plugin releases that docs/settings.md names."""

from itertools import groupby

import pytest

from ascend_compat.declare.setting import Setting
from ascend_compat.resolve import probe
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import obtain

LAST = "0.35.0rc1"


@pytest.mark.sources
@pytest.mark.parametrize(
    ("key", "moves", "spans"),
    [
        ("torchair_graph_config.enable_multistream_moe", True, [("0.11.0rc0", LAST)]),
        ("torchair_graph_config.enable_kv_nz", True, [("0.13.0rc2", LAST)]),
        ("enable_prefetch", True, [("0.11.0rc1", LAST)]),
        ("oproj_tensor_parallel_size", True, [("0.12.0rc1", LAST)]),
        ("kv_cache_dtype", True, [("0.13.0rc1", LAST)]),
        ("dump_config", True, [("0.13.0rc1", LAST)]),
        ("enable_npugraph_ex", True, [("0.14.0rc1", LAST)]),
        ("npugraph_ex_config.enable", True, [("0.16.0rc1", LAST)]),
        ("sp_threshold", True, [("0.18.0rc1", "0.26.0rc1")]),
        ("enable_sparse_c8", True, [("0.23.0rc1", "0.23.0.post1"), ("0.26.0rc1", LAST)]),
        ("enable_sleep_mode_extra_cleanup", True, [("0.27.1rc1", LAST)]),
        ("enable_mc2_hierarchy_comm", True, [(LAST, LAST)]),
        ("eplb_config.dynamic_eplb", True, [(LAST, LAST)]),
        ("weight_prefetch_config", False, [("0.24.0rc1", LAST)]),
        ("enable_dsa_cp", False, [(LAST, LAST)]),
    ],
)
def test_a_key_is_outdated_on_these_releases_only(key, moves, spans):
    rules = [
        (entry.shim, action)
        for entry in load_catalogue()
        for action in entry.shim.actions
        if isinstance(action, Setting) and (action.key, bool(action.homes)) == (key, moves)
    ]

    def outdated(release):
        tree = obtain(release, "vllm_ascend").package_dir
        return any(
            shim.span.has_plugin(release) and probe.hold(it.when, "vllm_ascend", tree) for shim, it in rules
        )

    releases = list(load_matrix().plugins)
    runs = [list(run) for holds, run in groupby(releases[: releases.index(LAST) + 1], outdated) if holds]
    assert [(run[0], run[-1]) for run in runs] == spans
