from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("offload-block-size-per-group", plugin="0.17.0rc1", vllm="0.18.0", fails_with="offloaded_block_size")
def test_offloaded_blocks_have_the_size_asked_for():
    import torch
    from vllm.config import KVTransferConfig

    config = pair.engine_config()
    extra = {"num_cpu_blocks": 2, "block_size": 2 * parts.BLOCK}
    config.kv_transfer_config = KVTransferConfig(kv_connector_extra_config=extra)
    from vllm_ascend.kv_offload.npu import NPUOffloadingSpec

    spec = NPUOffloadingSpec(config, parts.cache_config())
    assert spec.get_manager().backend.block_size == 2 * parts.BLOCK
    cache = torch.zeros(4, parts.BLOCK, 1, 8)
    *_, handler = next(spec.get_handlers({"a": (cache, cache)}, {}))
    assert handler.block_size_factor == 2
