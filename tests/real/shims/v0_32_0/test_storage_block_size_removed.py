import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("storage-block-size-removed", plugin="0.30.0rc2", vllm="0.32.0", fails_with="storage_block_size")
def test_an_mla_spec_stores_blocks_at_their_own_size_and_deepseek_v41_is_refused():
    import torch

    config = pair.engine_config()
    from vllm.v1.kv_cache_interface import MLAAttentionSpec
    from vllm_ascend.core.kv_cache_interface import get_storage_block_size

    assert get_storage_block_size(MLAAttentionSpec(128, num_kv_heads=1, head_size=8, dtype=torch.half)) == 128
    with pytest.raises(UnsupportedError, match=r"DeepSeek V4\.1"):
        pair.engine_config(hf_overrides={"architectures": ["DeepseekV41ForCausalLM"]})
    assert config.model_config.architecture == "LlamaForCausalLM"
