from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


def released_tags():
    """The kinds of memory that the stand-in's card has given up."""
    from torch_npu.pools import released
    from vllm_ascend.device_allocator.camem import CaMemAllocator

    return {CaMemAllocator.get_instance().pointer_to_data[address].tag for address in released}


def release_kv_cache(engine):
    core = engine.llm_engine.engine_core.engine_core
    while core.scheduler.has_requests() or core.batch_queue:  # a server's loop runs these last steps itself
        core.step_fn()
    engine.sleep(level=0)  # a pause
    engine.release_kv_cache_memory()


@proves("kv-cache-released-alone", plugin="0.30.0rc2", vllm="0.31.0", fails_with="discard")
@proves("kv-cache-released-alone", plugin="0.30.0rc2", vllm="0.35.0", fails_with="discard")
def test_the_kv_cache_leaves_and_returns_while_weights_in_nz_format_stay():
    engine = pair.llm(enable_sleep_mode=True)
    for tags in (None, ["kv_cache"]):
        release_kv_cache(engine)
        assert released_tags() == {"kv_cache"}
        engine.wake_up(tags)
        assert released_tags() == set()
        assert small_parts.generate(engine) == small_parts.expected()


@proves("kv-cache-released-alone", plugin="0.30.0rc2", vllm="0.31.0", fails_with="released twice")
def test_a_sleep_passes_over_memory_that_is_already_released():
    engine = pair.llm(enable_sleep_mode=True, additional_config={"weight_nz_mode": 0})
    engine.sleep()
    engine.wake_up(["weights"])
    engine.sleep()
    engine.wake_up()
    release_kv_cache(engine)
    engine.sleep()
    assert released_tags() == {"kv_cache", "weights"}
    engine.wake_up()
    assert small_parts.generate(engine) == small_parts.expected()
