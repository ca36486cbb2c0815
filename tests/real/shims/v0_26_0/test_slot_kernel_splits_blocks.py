from tests.real.harness import feature_proves

test_dense = feature_proves(
    "slot-kernel-splits-blocks",
    "dense",
    plugin="0.23.0.post1",
    vllm="0.26.0",
    fails_with="KV_CACHE_BLOCK_SIZE|BLOCKS_PER_KV_BLOCK",
)
