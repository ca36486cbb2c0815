from tests.real.harness import proves
from tests.real.shims.settings_parts import MIDDLE, NEWEST, plugin_config


@proves("renamed-settings", **MIDDLE, fails_with="dump path")
@proves("renamed-settings", **NEWEST, fails_with="dump_config must be a dict")
def test_renamed_keys_reach_the_plugin():
    old = {
        "dump_config": "dump.json",
        "npugraph_ex_config": {"enable": False, "fuse_norm_quant": False},
        "torchair_graph_config": {"enable_multistream_moe": True},
        "lmhead_tensor_parallel_size": None,
    }
    found = plugin_config(old)
    assert found.dump_config_path == "dump.json", "dump path"
    assert not found.ascend_compilation_config.enable_npugraph_ex
    assert not found.ascend_compilation_config.fuse_norm_quant
    assert found.multistream_overlap_shared_expert
