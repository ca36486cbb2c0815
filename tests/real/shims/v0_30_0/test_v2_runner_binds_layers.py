from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts, v2_parts


@proves("v2-runner-binds-layers", plugin="0.29.0rc1", vllm="0.30.0", fails_with="bind_kv_cache never ran")
def test_the_v2_runner_is_refused():
    import torch

    with v2_parts.refused(), pair.one_rank() as config, small_parts.calls() as seen:
        from vllm.v1.kv_cache_interface import KVCacheConfig
        from vllm.v1.worker.gpu import attn_utils

        attn_utils.allocate_kv_cache = lambda *args: {}  # a launch meets other breaks before it has a cache
        config.cache_config.get_resolved_kv_cache_layout = lambda: None
        attn_utils.init_kv_cache({}, KVCacheConfig(1, [], []), torch.device("cpu"), [], config)
        assert "vllm_ascend.patch.worker.patch_bind_kv_cache:bind_kv_cache" in seen, "bind_kv_cache never ran"
