from tests.real.harness import feature_proves

test_moe = feature_proves(
    "storage-block-size-is-a-field",
    "moe",
    plugin="0.27.1rc1",
    vllm="0.30.0",
    fails_with="storage_block_size.*no setter",
)
