from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves


@proves("eagle-fallback-renamed", plugin="0.30.0rc2", vllm="0.31.0", fails_with="use_deepseek_v4_fallback")
def test_the_plugins_grouping_marks_the_last_layers_group_as_the_drafts():
    import torch

    config = pair.engine_config()
    from vllm.v1.kv_cache_interface import MLAAttentionSpec
    from vllm_ascend.patch.platform import patch_kv_cache_utils as patch

    shape = {"num_kv_heads": 1, "head_size": 8, "dtype": torch.half}
    specs = {
        "layers.0": MLAAttentionSpec(128, **shape),
        "layers.1": MLAAttentionSpec(256, **shape),
        "layers.2": patch.SlidingWindowMLASpec(128, sliding_window=128, **shape),
    }
    config.speculative_config = SimpleNamespace(use_eagle=lambda: True, use_eagle_block_drop=lambda: True)
    groups = patch._ascend_get_packed_kv_cache_groups(config, specs)
    assert [group.layer_names for group in groups if group.is_eagle_group] == [["layers.2"]]
