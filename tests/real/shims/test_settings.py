"""Outdated additional_config keys, through the real EngineArgs and the real plugin's own config."""

import contextlib
import copy
import io
import json
import os
import subprocess
import sys

from tests.real.harness import on_pair, proves
from tests.real.pair import engine_arguments, engine_config, tiny_model

FIRST = {"plugin": "0.12.0rc1", "vllm": "0.12.0"}
MIDDLE = {"plugin": "0.19.1rc1", "vllm": "0.19.1"}
NEWEST = {"plugin": "0.35.0rc1", "vllm": "0.35.0"}
OLD_SCRIPT = {
    "torchair_graph_config": {"enabled": True, "graph_batch_sizes": [16], "use_cached_graph": True},
    "ascend_scheduler_config": {"enabled": True, "chunked_prefill_enabled": True, "max_num_seqs": 23},
}


def arguments(**options):
    """Without the scenarios' choices, which would win over an old key."""
    from vllm.engine.arg_utils import EngineArgs

    kept = {key: value for key, value in engine_arguments().items() if key in ("model", "max_model_len")}
    return EngineArgs(**kept, skip_tokenizer_init=True, **options)


def configure(args):
    """The config, and what ascend_compat said while it was built."""
    with contextlib.redirect_stderr(io.StringIO()) as stderr:
        config = args.create_engine_config()
    return config, [line for line in stderr.getvalue().splitlines() if line.startswith("ascend_compat:")]


def plugin_config(additional_config):
    from vllm_ascend.ascend_config import get_ascend_config

    engine_config(additional_config=additional_config)
    return get_ascend_config()


@proves("torchair-settings", **FIRST, fails_with="capture sizes")
@proves("torchair-settings", **MIDDLE, fails_with="capture sizes")
@proves("torchair-settings", **NEWEST, fails_with="torchair_graph_config")
def test_torchair_settings_become_acl_graph_settings():
    given = copy.deepcopy(OLD_SCRIPT)
    config, said = configure(arguments(additional_config=given))
    assert config.compilation_config.cudagraph_capture_sizes == [16], "capture sizes"
    assert config.compilation_config.cudagraph_mode.name == "FULL_DECODE_ONLY"
    assert given == OLD_SCRIPT
    (warning,) = said
    assert "compilation_config.cudagraph_capture_sizes=[16]" in warning
    assert "enable_chunked_prefill=True" in warning
    assert "torchair_graph_config.use_cached_graph" in warning.partition("No equivalent")[2]


@proves("ascend-scheduler-settings", **FIRST, fails_with="max_num_seqs")
@proves("ascend-scheduler-settings", **NEWEST, fails_with="ascend_scheduler_config")
def test_the_command_line_reaches_vllms_scheduler():
    from vllm.engine.arg_utils import AsyncEngineArgs
    from vllm.utils.argparse_utils import FlexibleArgumentParser

    old = {"enabled": True, "enable_chunked_prefill": False, "max_num_seqs": 23}
    parser = AsyncEngineArgs.add_cli_args(FlexibleArgumentParser())
    flags = ["--model", tiny_model(), "--skip-tokenizer-init", "--additional-config"]
    parsed = parser.parse_args([*flags, json.dumps({**OLD_SCRIPT, "ascend_scheduler_config": old})])
    config, _ = configure(AsyncEngineArgs.from_cli_args(parsed))
    assert config.scheduler_config.max_num_seqs == 23, "max_num_seqs"
    assert not config.scheduler_config.enable_chunked_prefill
    assert config.compilation_config.cudagraph_capture_sizes == [16]


@on_pair(**FIRST)
@on_pair(**NEWEST)
def test_new_style_settings_win():
    new = {"cudagraph_capture_sizes": [4], "max_num_seqs": 8, "enable_chunked_prefill": False}
    graph = {"cudagraph_mode": "PIECEWISE"}
    config, (warning,) = configure(arguments(additional_config=OLD_SCRIPT, compilation_config=graph, **new))
    assert config.compilation_config.cudagraph_capture_sizes == [4]
    assert config.compilation_config.cudagraph_mode.name == "PIECEWISE"
    assert config.scheduler_config.max_num_seqs == 8
    assert not config.scheduler_config.enable_chunked_prefill
    assert "graph_batch_sizes (by cudagraph_capture_sizes)" in warning

    config, _ = configure(arguments(additional_config=OLD_SCRIPT, enforce_eager=True))
    assert config.compilation_config.cudagraph_mode.name == "NONE"


@on_pair(**NEWEST)
def test_a_native_pair_without_old_keys_is_untouched():
    given = {"enable_cpu_binding": False}
    args = arguments(additional_config=given)
    _, said = configure(args)
    assert said == []
    assert args.additional_config is given

    import vllm.envs

    assert not [name for name in vllm.envs.environment_variables if name.startswith("ASCEND_COMPAT")]


@on_pair(**FIRST)
def test_a_child_process_translates_without_repeating_the_warning():
    old = {"ascend_scheduler_config": OLD_SCRIPT["ascend_scheduler_config"]}
    _, (warning,) = configure(arguments(additional_config=old))
    code = (
        "import json, sys; from vllm.engine.arg_utils import EngineArgs;"
        "args = EngineArgs(sys.argv[1], skip_tokenizer_init=True, additional_config=json.loads(sys.argv[2]));"
        "assert args.create_engine_config().scheduler_config.max_num_seqs == 23"
    )
    command = [sys.executable, "-c", code, tiny_model(), json.dumps(old)]
    child = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    assert child.returncode == 0, child.stderr
    assert warning not in child.stderr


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


@proves("renamed-settings", **MIDDLE, fails_with="dump path")
@proves("renamed-settings", **NEWEST, fails_with="dump_config must be a dict")
def test_renamed_keys_reach_the_plugin():
    old = {
        "dump_config": "dump.json",
        "npugraph_ex_config": {"enable": False, "fuse_norm_quant": False},
        "torchair_graph_config": {"enable_multistream_moe": True},
        "lmhead_tensor_parallel_size": None,
    }
    found = plugin_config(old)
    assert found.dump_config_path == "dump.json", "dump path"
    assert not found.ascend_compilation_config.enable_npugraph_ex
    assert not found.ascend_compilation_config.fuse_norm_quant
    assert found.multistream_overlap_shared_expert


@proves("retired-settings", **NEWEST, fails_with="weight_prefetch_config|layer_sharding")
def test_retired_keys_are_named_and_do_not_stop_the_launch():
    old = {"enable_prefetch": True, "layer_sharding": ["o_proj"], "enable_cpu_binding": False}
    config, (warning,) = configure(arguments(additional_config=old))
    assert config.additional_config["enable_cpu_binding"] is False
    assert warning.endswith("No equivalent, so ignored: layer_sharding; enable_prefetch.")
