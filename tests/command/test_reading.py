"""Reading a command with the record of a real release's parser."""

import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat.command.grammar import grammar, releases
from ascend_compat.command.reading import read
from ascend_compat.command.spelling import RejectedError
from ascend_compat.command.successors import ADVICE, SUCCESSORS, successor_of
from ascend_compat.command.words import split
from ascend_compat.errors import CompatError
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.verify.deployments.files import deployments_of


def values(*words, vllm="0.36.0", plugin=None):
    reading = read(words, grammar(vllm, plugin))
    assert not reading.unknown
    return reading.values


def test_every_release_of_the_matrix_is_recorded():
    assert set(releases()) == set(load_matrix().vllm), "run tools/record_parsers.py"


@pytest.mark.parametrize("words", [["-O3"], ["-O", "3"], ["-O=3"]])
def test_the_level_of_optimisation_is_what_each_release_makes_of_it(words):
    assert int(values("m", *words)["optimization_level"]) == 3
    assert values("m", *words, vllm="0.11.0")["compilation_config"] == {"level": 3}


@settings(derandomize=True, database=None)
@given(
    st.integers(1, 99),
    st.sampled_from(["-tp", "--tensor_parallel_size", "--tensor-parallel"]),
    st.booleans(),
    st.sampled_from(releases()),
)
def test_every_spelling_of_a_flag_reads_alike(value, flag, joined, vllm):
    words = [f"{flag}={value}"] if joined else [flag, str(value)]
    expected = {"tensor_parallel_size": value, "model": "m", "enforce_eager": True}
    assert values(*words, "m", "--enforce-eager", vllm=vllm) == expected


def test_the_last_word_wins_and_text_stays_text():
    found = values("m", "--enable-eplb", "--no-enable-eplb", "--revision", "1.10", "--max-model-len=32K")
    assert found == {"model": "m", "enable_eplb": False, "revision": "1.10", "max_model_len": 32768}


def test_dotted_keys_nest_in_a_command_and_in_a_file(tmp_path):
    (file := tmp_path / "my config.yaml").write_text("additional-config.a.b: 1\nmodel: m\nseed: 1\n")
    found = values("--config", str(file), "--additional-config.a.c+=x,y", "--seed=2")
    assert found == {"model": "m", "seed": 2, "additional_config": {"a": {"b": 1, "c": ["x", "y"]}}}


@pytest.mark.sources
@pytest.mark.parametrize("plugin", ["0.23.0.post1", "0.30.0rc2", "0.35.0rc1"])
def test_no_deployment_of_the_plugins_own_is_rejected(plugin):
    native = grammar(load_matrix().plugins[plugin].vllm, plugin)
    for server in (server for each in deployments_of(plugin) for server in each.servers):
        # Their jobs fill in ports and ranks, and have the files that they name.
        words = [
            re.sub(r"\$\{?\w+\}?", "2", re.sub(r"^/.*\.jinja$", "{}", word)) for word in server.arguments
        ]
        assert not read(words if "--model" in words else ["m", *words], native).unknown


def test_the_plugin_adds_to_vllms_choices():
    assert values("m", "-ac.indexer_kv_dtype=int8", vllm="0.31.0", plugin="0.30.0rc2")["attention_config"]
    assert values("m", "--kv-cache-dtype=int8", vllm="0.30.0", plugin="0.30.0rc2")["kv_cache_dtype"] == "int8"
    with pytest.raises(RejectedError, match="invalid choice"):
        values("m", "--kv-cache-dtype=int8", vllm="0.24.0", plugin="0.23.0.post1")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-tp", "two"], "'two' is not a whole number"),
        (["--speculative-config", '{"method": "mtp"'], "is not valid JSON"),
        (["--speculative-config", '{"num_speculative_token": 1}'], "Did you mean num_speculative_tokens"),
        (["-cc.cudagraph_mode=FULL_DECODE"], "choose from NONE, PIECEWISE"),
        (["--enable"], "ambiguous option"),
        (["--ir-op-priority", '{"rms_norm": true}'], "rms_norm cannot be True"),
        (["--watchdog-config", '{"timeout": false}'], "timeout cannot be False"),
        (["\u2014tp", "2"], "typographic dash"),
        (["--enable-auto-tool-choice"], "needs --tool-call-parser"),
        (["--lora-modules", "adapter"], "NAME=PATH"),
        (["--chat-template", "absent.jinja"], "names no file"),
        (["--help"], "serves nothing"),
    ],
)
def test_what_vllm_would_reject(words, said):
    with pytest.raises(RejectedError, match=said):
        values("m", *words)


_PIECES = [
    "m",
    "-",
    "--",
    "-O",
    "-cc.",
    "--config",
    "--model",
    "-tp",
    "=",
    ".",
    "+",
    "{",
    "}",
    "1k",
    "\n",
    "a",
]


@settings(derandomize=True, database=None, max_examples=300, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(_PIECES), max_size=3).map("".join), max_size=5),
    st.sampled_from(releases()),
)
def test_any_words_give_a_reading_or_a_message(words, vllm):
    with contextlib.suppress(CompatError):
        assert read(words, grammar(vllm)).grammar.release == vllm


@pytest.mark.parametrize(
    "words",
    [
        "A=1 vllm serve m -tp 2",
        "env A=1 /opt/bin/vllm serve m -tp 2",
        "A=1 ascend-compat run -- vllm serve m -tp 2",
        "A=1 python3 -u -m vllm.entrypoints.openai.api_server -tp 2 --model m",
        "A=1 python -m vllm.entrypoints.cli.main serve m -tp 2",
    ],
)
def test_each_way_to_start_a_server(words):
    assert split(words.split()) == ({"A": "1"}, ["m", "-tp", "2"])


@pytest.mark.parametrize("words", [["--hf-token=hidden"], ["--hf_token", "hidden"]])
def test_the_hubs_token_leaves_the_arguments(words):
    variables, arguments = split(["vllm", "serve", "m", *words])
    assert variables == {"HF_TOKEN": "hidden"} and "hidden" not in str(arguments)


@pytest.mark.parametrize("flag", [*SUCCESSORS, *ADVICE])
def test_each_flag_that_has_a_successor_was_there_and_has_gone(flag):
    having = [each for each in releases() if flag in grammar(each).settings]
    after = grammar(releases()[releases().index(having[-1]) + 1])
    assert flag in ADVICE or successor_of(flag, after)
