import json
import os
import subprocess
import sys

from tests.real.harness import on_pair, proves
from tests.real.pair import tiny_model
from tests.real.shims.settings_parts import FIRST, NEWEST, OLD_SCRIPT, arguments, configure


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
