"""Outdated additional_config keys, through the real EngineArgs and the real plugin's own config."""

import contextlib
import io

from tests.real.pair import engine_arguments, engine_config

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
