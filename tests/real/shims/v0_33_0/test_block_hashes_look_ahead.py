from types import SimpleNamespace

from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("block-hashes-look-ahead", plugin="0.30.0rc2", vllm="0.33.0", fails_with="num_hash_lookahead_tokens")
def test_a_hybrid_cache_is_scheduled_with_plain_hashes():
    scheduler = engine_parts.scheduler(
        specs=(engine_parts.attention, engine_parts.mamba), mamba_cache_mode="align"
    )
    assert engine_parts.finish(scheduler).new_token_ids == [66]
    scheduler.vllm_config.speculative_config = SimpleNamespace(
        use_eagle=lambda: True,
        use_eagle_block_drop=lambda: True,
        use_multi_module_mtp=lambda: False,
        disable_lookahead_block_hashes=False,
    )
    assert scheduler.vllm_config.num_hash_lookahead_tokens == 0
