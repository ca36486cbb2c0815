from tests.real.harness import proves
from tests.real.shims.torchair_parts import ascend_scheduler


@proves("scheduler-config-lost-model-length", plugin="0.11.0", vllm="0.12.0", fails_with="max_model_len")
def test_the_newer_scheduler_gets_the_engines_block_size():
    assert ascend_scheduler(block_size=128).kv_cache_manager.block_pool.hash_block_size == 128
