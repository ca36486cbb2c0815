"""`verify -- vllm serve` on real pairs, with the controls that show it can fail."""

import json
import os
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

from ascend_compat.cli import main
from ascend_compat.verify.environment import environment
from ascend_compat.verify.feature_plan import FeaturePlan
from ascend_compat.verify.launch import Launcher, new_log
from ascend_compat.verify.models import tiny_models
from ascend_compat.verify.rehearsal.sweep import sweep
from tests.real.harness import on_pair
from tests.real.pair import engine_arguments

pytestmark = pytest.mark.real

PLUGIN, VLLM = "0.15.0rc1", "0.16.0"
SPLIT = ["-pp", "4", "--enforce-eager", "--async-scheduling", "--host", "127.0.0.1"]


@pytest.fixture
def model(tmp_path):
    return str(tiny_models(environment(PLUGIN, VLLM), tmp_path / "log", 300) / "dense")


def verify(*words, vllm=VLLM):
    return main(["verify", "--plugin", PLUGIN, "--vllm", vllm, "--format", "json", *words])


def result(capsys):
    (command,) = json.loads(capsys.readouterr().out)["scenarios"]
    return command


def test_a_command_gives_the_native_pairs_tokens(model, capsys):
    assert verify("--", "vllm", "serve", model, *SPLIT) == 1
    command = result(capsys)
    assert command["only_calls_differ"]  # vLLM 0.16 schedules an async pipeline in other batches
    assert command["reference"] == "vllm-ascend 0.15.0rc1 on vllm 0.15.0"
    assert "--pipeline-parallel-size: 4 -> 2" in command["scaled"]
    assert "pipeline-passes-tokens-back" in command["shims"]


def test_a_silent_break_shows_when_its_shim_is_skipped(model, capsys):
    assert verify("--", "ASCEND_COMPAT_SKIP=pipeline-passes-tokens-back", "vllm", "serve", model, *SPLIT) == 1
    command = result(capsys)
    assert command["wrong_output"] and command["try_instead"] == command["reference"]


def test_without_shims_it_fails(model, capsys):
    assert verify("--no-shims", "--", "vllm", "serve", model, "--enforce-eager") == 1
    command = result(capsys)
    assert "vllm." in command["error"] and "The shim" in command["cause"]


def test_a_native_pair_is_compared_with_transformers(model, capsys):
    assert verify("--", "vllm", "serve", model, "--enforce-eager", vllm="0.15.0") == 0
    assert result(capsys)["reference"] == "transformers"


def test_a_config_without_a_tokenizer_is_enough(model, tmp_path, capsys):
    config = json.loads(Path(model, "config.json").read_text()) | {
        "vocab_size": 128256,
        "pad_token_id": 128004,
    }
    (tmp_path / "alone").mkdir()
    (tmp_path / "alone" / "config.json").write_text(json.dumps(config))
    assert verify("--", "vllm", "serve", str(tmp_path / "alone"), "--enforce-eager") == 0
    assert "vocab_size: 128256 -> 1024" in result(capsys)["scaled"]


def test_launches_that_share_their_imports_name_the_same_shims_and_keep_their_own_variables():
    env = environment(PLUGIN, VLLM)

    def launch(**variables):
        pair = Launcher(env, variables, new_log(env, "shared-imports"))
        return pair.launch(FeaturePlan(pair, ["dense"]).job(pair))

    first, second = launch(), launch()
    assert "balance-scheduler-gated" in first.shims  # it acts as the plugins are loaded
    assert (first.shims, first.traces("dense")) == (second.shims, second.traces("dense"))
    assert "balance-scheduler-gated" not in launch(ASCEND_COMPAT_SKIP="balance-scheduler-gated").shims


def test_an_unknown_flag_is_named(model, capsys):
    assert verify("--", "vllm", "serve", model, "--no-such-flag") == 2
    assert "has --no-such-flag. Check the spelling" in capsys.readouterr().err


def test_remote_code_runs_only_if_it_is_trusted(tmp_path, capsys):
    config = {"architectures": ["Own"], "model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nraise ValueError('it ran')")
    assert verify("--", "vllm", "serve", str(tmp_path)) == 2
    assert "add --trust-remote-code" in capsys.readouterr().err and not (tmp_path / "ran").exists()
    assert verify("--", "vllm", "serve", str(tmp_path), "--trust-remote-code") == 2
    assert "it ran" in capsys.readouterr().err and (tmp_path / "ran").exists()


def test_an_interrupt_leaves_no_process(model):
    command = [sys.executable, "-m", "ascend_compat", "verify", "--plugin", PLUGIN, "--vllm", VLLM]
    mark = f"MARK={uuid.uuid4()}"

    def marked():
        found = subprocess.run(f"grep -lsz {mark} /proc/[0-9]*/environ", shell=True, capture_output=True)
        return found.stdout.split()

    with subprocess.Popen(
        ["env", mark, *command, "--", "vllm", "serve", model], stderr=subprocess.PIPE
    ) as run:
        next(line for line in run.stderr if line.startswith(b"Serving"))
        while len(marked()) < 6:  # itself, two zygotes, a fork with vLLM, the job and the server
            time.sleep(0.2)
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130
    assert not marked()


def test_the_sweep_tells_a_model_that_runs_from_one_that_cannot():
    found = sweep(
        environment("0.30.0rc2", "0.32.0"), ["ExaoneMoEForCausalLM", "MiniCPMV4_7ForConditionalGeneration"]
    )
    runs, cannot = (each.record for each in found)
    assert (runs.result, cannot.result) == ("same", "refused") and "later transformers" in cannot.note


@on_pair(plugin="0.35.0rc1", vllm="0.36.0")
def test_a_request_that_we_refuse_is_told_from_one_that_vllm_rejects():
    from ascend_compat import UnsupportedError
    from ascend_compat.declare.trial import GREEDY
    from ascend_compat.verify.inside.rehearse import Rehearsal
    from tests.real.test_guard import record

    record(sampling_options="fails")
    os.environ.update(VLLM_ENABLE_V1_MULTIPROCESSING="1", VLLM_WORKER_MULTIPROC_METHOD="fork")
    server = Rehearsal(engine_arguments(), sees=False)
    with pytest.raises(RuntimeError, match="answered 400"):
        server.generate([{"prompt": "a", **GREEDY, "max_tokens": 9999}])
    (whole,) = server.generate([{"prompt": "a", **GREEDY}])
    (stopped,) = server.generate([{"prompt": "a", **GREEDY, "stop_token_ids": whole["tokens"][:1]}])
    assert (len(stopped["tokens"]), stopped["stopped"], stopped["asked"]["may_stop"]) == (1, True, True)
    with pytest.raises(UnsupportedError, match="answered 400"):
        server.generate([{"prompt": "a", **GREEDY, "top_k": 2, "temperature": 1}])


def on_the_newest_pair(*words):
    return main(
        ["verify", "--plugin=0.35.0rc1", "--vllm=0.36.0", "--format=json", "--", "vllm", "serve", *words]
    )


@pytest.fixture
def published(tmp_path):
    """Writes a folder with only a full-size config."""

    def write(name="my model", **more):
        sizes = {"hidden_size": 4096, "intermediate_size": 12288, "num_hidden_layers": 36, "head_dim": 128}
        sizes |= {"num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 151936}
        config = {"architectures": ["Qwen3ForCausalLM"], "model_type": "qwen3", "dtype": "bfloat16", **sizes}
        (tmp_path / name).mkdir()
        (tmp_path / name / "config.json").write_text(json.dumps(config | more))
        return str(tmp_path / name)

    return write


def test_what_the_plugin_refuses_is_a_no_without_a_launch(published, capsys):
    assert on_the_newest_pair(published(quantization_config={"quant_method": "mxfp4"})) == 1
    command = result(capsys)
    assert (command["result"], command["seconds"]) == ("refused", 0) and "mxfp4" in command["error"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--config", "bad.yaml"], "cannot be read as YAML"),
        (["--help"], "--help"),
        (["-tp", "3"], "32 attention heads"),
    ],
)
def test_a_mistake_in_the_command_is_no_failure_of_the_pair(
    published, tmp_path, monkeypatch, capsys, flags, said
):
    (tmp_path / "bad.yaml").write_text("a: [")
    monkeypatch.chdir(tmp_path)
    assert on_the_newest_pair(published(), *flags) == 2
    assert said in capsys.readouterr().err


def test_settings_are_read_as_vllm_reads_them(published, capsys):
    model = published(quantization_config=None, auto_map={"AutoConfig": "absent.Config"})
    flags = [
        "--trust-remote-code",
        "--hf-overrides",
        '{"intermediate_size": 9000}',
        "--speculative-config",
        "None",
    ]
    assert on_the_newest_pair(model, *flags, "--enforce-eager") == 0
    assert {"intermediate_size: 9000 -> 256", "weights: random, in a checkpoint"} <= set(
        result(capsys)["scaled"]
    )


def test_a_draft_model_that_a_flag_of_its_own_names_is_shrunk_too(published, tmp_path, monkeypatch, capsys):
    published("drafter")
    monkeypatch.chdir(tmp_path)
    drafts = ["--spec-model", "./drafter", "--spec-method=draft_model", "--spec-tokens=2", "--enforce-eager"]
    assert on_the_newest_pair(published(), *drafts) == 0
    assert "other-drafters" in result(capsys)["features"]


@pytest.mark.parametrize("name", ["sentence-transformers/all-MiniLM-L6-v2", "openai/whisper-tiny"])
def test_a_model_with_a_short_context_gets_a_verdict(name, capsys):
    on_the_newest_pair(name)
    assert result(capsys)["calls"]["compared"]
