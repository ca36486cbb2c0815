from tests.real.harness import feature_proves

test_moe = feature_proves(
    "compression-became-tokens-per-state",
    "moe",
    plugin="0.26.0rc1",
    vllm="0.29.0",
    fails_with="compress_ratio|indexes_kv_by_block_stride",
)
