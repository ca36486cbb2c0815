import json
import sys

from tests.real.harness import on_pair, proves
from tests.real.pair import engine_config, tiny_model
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


@on_pair(**NEWEST)
def test_a_flag_that_is_given_at_its_default_value_wins_over_an_old_key():
    from vllm.engine.arg_utils import AsyncEngineArgs, FlexibleArgumentParser
    from vllm.entrypoints.cli.serve import cmd_init

    old = {"dynamic_eplb": True, "num_iterations_eplb_update": 77}

    def served(*flags):
        sys.argv = ["vllm", "serve", tiny_model("moe"), "--port", "1", "-tp", "2", "-ep", "--enforce-eager"]
        sys.argv += ["--max-model-len=512", "--additional-config", json.dumps(old), *flags]
        parser = FlexibleArgumentParser()
        cmd_init()[0].subparser_init(parser.add_subparsers())
        args = parser.parse_args()
        args.model = args.model_tag
        return AsyncEngineArgs.from_cli_args(args).create_engine_config().parallel_config

    assert not served("--no-enable-eplb").enable_eplb
    found = served("--eplb_config.window_size", "1000")
    assert (found.enable_eplb, found.eplb_config.window_size, found.eplb_config.step_interval) == (
        True,
        1000,
        77,
    )
    assert not engine_config("moe", additional_config=old, enable_eplb=False).parallel_config.enable_eplb
