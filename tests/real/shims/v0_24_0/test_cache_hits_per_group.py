from tests.real.harness import proves
from tests.real.shims import engine_parts
from tests.real.shims.engine_parts import DEFAULT, connector


@proves("cache-hits-per-group", plugin="0.23.0", vllm="0.25.1", fails_with="'int' object is not iterable")
@proves("cache-hits-per-group", plugin="0.23.0", vllm="0.24.0", fails_with="'int' object is not iterable")
def test_a_hybrid_model_is_scheduled_with_a_prefix_cache_and_a_connector():
    made = engine_parts.scheduler(
        DEFAULT,
        [engine_parts.attention, engine_parts.mamba],
        mamba_cache_mode="align",
        kv_transfer_config=connector("kv_both"),
    )
    assert made.schedule().num_scheduled_tokens == {"a": 10}
