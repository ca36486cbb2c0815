from tests.real.harness import on_pair, proves
from tests.real.shims import engine_parts


@proves("scheduling-loop-contract", plugin="0.30.0rc2", vllm="0.32.0", fails_with="too many values to unpack")
def test_the_plugins_loop_schedules_a_request_with_an_image():
    scheduler = engine_parts.scheduler()
    from vllm.multimodal.inputs import MultiModalFeatureSpec, PlaceholderRange

    scheduler.requests["a"].mm_features = [
        MultiModalFeatureSpec(None, "image", "picture", PlaceholderRange(50, 2))
    ]
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}


@on_pair(plugin="0.30.0rc2", vllm="0.32.0")
def test_the_plugins_loop_gets_four_values_and_can_be_paused():
    scheduler = engine_parts.scheduler()
    from vllm.v1.core.sched.interface import PauseState

    _, tokens, _, _ = scheduler._try_schedule_encoder_inputs(scheduler.requests["a"], 0, 10, 0)
    assert tokens == 10
    scheduler.skipped_waiting.add_request(scheduler.waiting.pop_request())
    scheduler.set_pause_state(PauseState.PAUSED_NEW)
    assert scheduler.get_num_unfinished_requests() == 0
    scheduler.set_pause_state(PauseState.UNPAUSED)
    assert engine_parts.finish(scheduler).new_token_ids == [66]
