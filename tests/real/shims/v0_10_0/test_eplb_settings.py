from tests.real.harness import proves
from tests.real.pair import engine_config
from tests.real.shims.settings_parts import MIDDLE, NEWEST, plugin_config


@proves("eplb-settings", **MIDDLE, fails_with="interval")
def test_balancing_keys_move_into_their_section():
    old = {"num_iterations_eplb_update": 77, "num_wait_worker_iterations": 9}
    found = plugin_config({**old, "eplb_config": {"algorithm_execution_interval": 5}}).eplb_config
    assert (found.expert_heat_collection_interval, found.algorithm_execution_interval) == (77, 5), "interval"


@proves("eplb-settings", **NEWEST, fails_with="requires tensor|dynamic_eplb|enable_eplb")
def test_balancing_keys_follow_two_moves_to_vllms_own():
    old = {"dynamic_eplb": True, "num_iterations_eplb_update": 77, "init_redundancy_expert": 2}
    config = engine_config("moe", additional_config=old, tensor_parallel_size=2, enable_expert_parallel=True)
    assert config.parallel_config.enable_eplb, "enable_eplb"
    found = config.parallel_config.eplb_config
    assert (found.window_size, found.step_interval, found.num_redundant_experts) == (77, 77, 2)
