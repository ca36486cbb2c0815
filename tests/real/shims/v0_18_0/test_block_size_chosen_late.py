from tests.real import pair
from tests.real.harness import proves


@proves("block-size-chosen-late", plugin="0.17.0rc1", vllm="0.18.0", fails_with="16 == 128")
def test_the_plugins_default_block_size_holds():
    config = pair.engine_config(
        block_size=None, enable_prefix_caching=False, enable_chunked_prefill=False, max_num_batched_tokens=512
    )
    from vllm.platforms import current_platform

    assert config.cache_config.block_size == 128
    current_platform.update_block_size_for_backend(config)
    assert config.cache_config.block_size == 128
