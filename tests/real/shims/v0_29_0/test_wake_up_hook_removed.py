from tests.real.harness import feature_proves

test_sleep = feature_proves(
    "wake-up-hook-removed", "sleep", plugin="0.26.0rc1", vllm="0.29.0", fails_with="post_kv_cache_wake_up"
)
