from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("drop-eagle-block-not-yet", plugin="0.22.1rc1", vllm="0.22.1", fails_with="drop_eagle_block")
def test_a_hybrid_cache_looks_for_hits_by_group():
    made = engine_parts.scheduler(
        specs=(engine_parts.attention, engine_parts.mamba), mamba_cache_mode="align"
    )
    blocks, length = made.kv_cache_manager.coordinator.find_longest_cache_hit_per_group([b"unseen"], 200)
    assert (length, any(blocks)) == (0, False)
