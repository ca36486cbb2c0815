from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.moe_parts import TWO_RANKS


def expert_map(worker):
    runner = worker.get_model().model.layers[0].mlp.experts
    return getattr(runner.routed_experts, "ascend_expert_map", getattr(runner, "_expert_map", None)).tolist()


@proves("expert-map-survives-sleep", plugin="0.30.0rc2", vllm="0.30.0", fails_with="woke with")
@proves("expert-map-survives-sleep", plugin="0.23.0.post1", vllm="0.24.0", fails_with="woke with")
def test_each_rank_wakes_with_its_own_experts():
    sleeping = {"enable_sleep_mode": True, "additional_config": {"weight_nz_mode": 0}}
    engine = pair.llm("qwen3-moe", **TWO_RANKS, **sleeping)
    engine.sleep(level=2)
    engine.wake_up()
    maps, own, absent = engine.collective_rpc(expert_map), [0, 1, 2, 3], [-1] * 4
    assert maps == [own + absent, absent + own], f"the ranks woke with {maps}"
