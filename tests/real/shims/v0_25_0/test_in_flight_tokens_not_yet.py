from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves(
    "in-flight-tokens-not-yet",
    plugin="0.24.0rc1",
    vllm="0.25.1",
    fails_with="max_in_flight_tokens|needs_kv_cache_zeroing",
)
def test_a_hybrid_cache_is_built_with_the_batchs_token_budget():
    specs = (engine_parts.attention, engine_parts.mamba)
    made = engine_parts.scheduler(specs=specs, mamba_cache_mode="align", max_num_batched_tokens=256)
    assert made.kv_cache_manager.coordinator.max_num_batched_tokens == 256
