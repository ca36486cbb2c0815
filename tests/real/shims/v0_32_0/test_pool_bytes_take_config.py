from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("pool-bytes-take-config", plugin="0.30.0rc2", vllm="0.32.0", fails_with="takes 1 positional argument")
def test_a_pool_block_holds_a_page_of_each_layer():
    config = pair.engine_config()
    from vllm.v1.core import kv_cache_utils
    from vllm.v1.kv_cache_interface import KVCacheGroupSpec, KVCacheLayout

    config.cache_config.kv_cache_layout = next(iter(KVCacheLayout)).name
    spec = engine_parts.attention()
    assert (
        kv_cache_utils._pool_bytes_per_block(config, [KVCacheGroupSpec(["a", "b"], spec)])
        == 2 * spec.page_size_bytes
    )
