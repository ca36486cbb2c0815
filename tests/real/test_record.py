"""The record that `doctor` answers from is read from source. Here it is held against running code."""

from ascend_compat.doctor.record import load_record
from tests.real.harness import on_pair


@on_pair(plugin="0.15.0rc1", vllm="0.16.0")
@on_pair(plugin="0.23.0.post1", vllm="0.24.0")
@on_pair(plugin="0.35.0rc1", vllm="0.36.0")
def test_its_flags_and_parsers_are_the_real_ones():
    import vllm
    from vllm.entrypoints.cli.serve import cmd_init
    from vllm.reasoning import ReasoningParserManager
    from vllm.tool_parsers import ToolParserManager
    from vllm.utils.argparse_utils import FlexibleArgumentParser

    from ascend_compat.doctor.flags import known_flag

    def recorded(kind):
        return {
            name for name in load_record().names(kind) if vllm.__version__ in load_record().having(kind, name)
        }

    serve = cmd_init()[0].subparser_init(FlexibleArgumentParser().add_subparsers())
    real = set(map(known_flag, serve._option_string_actions)) - {"-h", "--help"}
    assert not real - recorded("flags")
    # The record gives every switch its opposite where vLLM gives most of them one.
    assert all(flag.startswith(("--enable-", "--disable-", "--omni")) for flag in recorded("flags") - real)
    managers = {"tool": ToolParserManager, "reasoning": ReasoningParserManager}
    assert {f"{kind}:{name}" for kind in managers for name in managers[kind].list_registered()} == recorded(
        "parsers"
    )
