from tests.real.harness import feature_proves

test_an_int8_cache = feature_proves(
    "cache-dtypes-registered",
    "other-quantization",
    plugin="0.30.0rc2",
    vllm="0.33.0",
    fails_with="Invalid kv_cache_dtype: 'int8'",
)
