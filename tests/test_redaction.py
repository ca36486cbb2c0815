"""No command prints a secret that it was given, or that a log holds."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat import cli
from ascend_compat.redaction import redacted, redacted_command
from ascend_compat.verify.rehearsal.command import parse

SECRET = "s3cr3tvalue"
IN_A_COMMAND = [
    ["--api-key={}"],
    ["--api_key", "{}", "{}"],
    ["--api-k", "{}"],
    ["--hf-token", "{}"],
    ["--hf-tok={}"],
    ["--kv-transfer-config", '{{"extra": {{"password": "{}"}}}}'],
    ["--model-loader-extra-config.secret_key", "{}"],
    ["--otlp-traces-endpoint", "https://me:{}@example.com/v1"],
]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.sampled_from(["HF_TOKEN", "VLLM_API_KEY", "AWS_SECRET_ACCESS_KEY", "REDIS_PASSWORD", "hf_token"]),
    st.sampled_from(IN_A_COMMAND[:5]),
    st.text(" '=,;&$x", max_size=4),
)
def test_a_secret_is_hidden_whole_whatever_it_holds(variable, flag, middle):
    secret = f"{SECRET}{middle}{SECRET}"
    words = [
        f"{variable}={secret}",
        "vllm",
        "serve",
        "m",
        *(word.format(secret) for word in flag),
        "-tp",
        "2",
    ]
    shown = redacted_command(words)
    assert SECRET not in " ".join(shown)
    assert (shown[1:4], shown[-2:]) == (["vllm", "serve", "m"], ["-tp", "2"])


@pytest.mark.parametrize("flag", IN_A_COMMAND)
def test_a_rehearsal_is_given_no_secret_to_log(flag):
    words = [f"HF_TOKEN={SECRET}", "vllm", "serve", "m", *(word.format(SECRET) for word in flag)]
    assert SECRET not in repr(parse(words, {}))


def test_what_is_no_secret_is_left_alone():
    words = ["VLLM_ASCEND_FUSION_PASS=1", "vllm", "serve", "--allow-credentials", "m", "--tokenizer", "t"]
    words += ["--max-num-batched-tokens=96", "--hf-overrides", '{"eos_token": "a", "api_key": null}']
    assert redacted_command(words) == words
    text = "KeyError: 'token' in git+https://github.com/vllm-project/vllm@main. A gated model needs HF_TOKEN."
    assert redacted(text) == text


def test_json_stays_json():
    text = json.dumps({"api_key": [SECRET], "password": f'{SECRET}"{SECRET}', "port": 1})
    assert json.loads(redacted(text)) == {"api_key": ["REDACTED"], "password": "REDACTED", "port": 1}


@pytest.mark.parametrize("format", ["text", "json"])
@pytest.mark.parametrize(
    "message",
    [
        "Command '['env', 'HF_TOKEN={}']' failed",
        "bad arguments: Namespace(api_key=['{}'], port=1)",
        "bad arguments: {{'hf_token': '{}'}}",
        "cannot run vllm serve m --api-key {} --port 1",
        "Illegal header value b'Bearer {}'",
        "401 for https://me:{}@example.com/simple",
        "401 for https://example.com/file?token={}",
    ],
)
def test_explain_hides_what_an_error_quotes(tmp_path, capsys, message, format):
    (tmp_path / "log").write_text(f"ValueError: {message.format(SECRET)}")
    assert cli.main(["explain", str(tmp_path / "log"), "--format", format]) == 1
    out = capsys.readouterr().out
    assert "REDACTED" in out and SECRET not in out


@pytest.mark.parametrize("command", ["doctor", "verify", "explain"])
def test_a_command_that_lacks_its_double_dash(capsys, command):
    with pytest.raises(SystemExit):
        cli.main([command, "vllm", "serve", "m", "--api-key", SECRET, SECRET, f"--hf-token={SECRET}"])
    error = capsys.readouterr().err
    assert "--api-key" in error and SECRET not in error


def test_run_does_not_print_a_variable_that_it_took_for_the_program(toy_site):
    done = toy_site.run("-m", "ascend_compat", "run", "--", f"HF_TOKEN={SECRET}", "vllm")
    assert done.returncode == 2 and "Put variables before" in done.stderr and SECRET not in done.stderr
