"""The whole way for an operator: a launch is refused, its message gives a command, and then it serves."""

import contextlib
import json
import os
import shlex
import shutil
import socket
import subprocess
import time
import urllib.request

import pytest

from ascend_compat.cli import main
from ascend_compat.resolve import kept
from ascend_compat.resolve.features import feature
from ascend_compat.resolve.identify import identify
from ascend_compat.support.proof import FEATURE_OF_ARCHITECTURE
from ascend_compat.verify.environment import environment
from ascend_compat.verify.models import tiny_models
from ascend_compat.verify.process import end_group

pytestmark = pytest.mark.real

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
SMALL = "--enforce-eager --max-model-len 256 --num-gpu-blocks-override 16 --max-num-seqs 4"


@pytest.fixture
def env():
    env = environment("0.35.0rc1", "0.36.0")
    yield env
    kept.kept_file(identify(env.plugin.package_dir), identify(env.vllm.package_dir)).unlink(missing_ok=True)


@pytest.fixture
def granite(env, tmp_path):
    """It has Llama's weights, and no run of ours has its architecture."""
    folder = shutil.copytree(tiny_models(env, tmp_path / "log", 300) / "dense", tmp_path / "my model")
    config = json.loads((folder / "config.json").read_text())
    config |= {"architectures": ["GraniteForCausalLM"], "model_type": "granite", "attention_multiplier": 0.1}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def serve(env, model, log):
    """Return the server's answer to one prompt, or None if it exits."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = ["vllm", "serve", model, "--host", "127.0.0.1", "--port", str(port), *SMALL.split()]
    variables = {**env.variables, "VLLM_WORKER_MULTIPROC_METHOD": "fork", "TORCHDYNAMO_DISABLE": "1"}
    with log.open("w") as output:
        server = subprocess.Popen(
            [env.python, "-m", "ascend_compat", "run", "--", *words],
            env=variables,
            cwd=env.folder,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    body = json.dumps({"prompt": "Hello", "max_tokens": 3, "ignore_eos": True}).encode()
    request = urllib.request.Request(
        f"http://127.0.0.1:{port}/v1/completions", body, {"Content-Type": "application/json"}
    )
    try:
        for _ in range(1200):
            if server.poll() is not None:
                return None
            with contextlib.suppress(urllib.error.URLError), DIRECT.open(request) as answer:
                return json.load(answer)
            time.sleep(0.25)
        pytest.fail(f"the server neither answered nor exited:\n{log.read_text()[-3000:]}")
    finally:
        end_group(server.pid)
        server.wait()


def test_a_refused_launch_serves_after_the_command_that_it_prints(env, granite, tmp_path, capsys):
    assert "ASCEND_COMPAT_ALLOW" not in env.variables.keys() | os.environ.keys()
    log = tmp_path / "server.log"
    assert serve(env, granite, log) is None
    refusal = log.read_text()
    assert "the architecture GraniteForCausalLM" in refusal and "ASCEND_COMPAT_ALLOW=architecture" in refusal
    assert "Loading weights" not in refusal and "Starting to load model" not in refusal

    command = next(line for line in refusal.splitlines() if "ascend-compat verify " in line)
    assert main(shlex.split(command.partition("ascend-compat ")[2])) == 0
    assert "The next launch of this code counts these results" in capsys.readouterr().out

    answer = serve(env, granite, log)
    assert answer and answer["usage"]["completion_tokens"] == 3, log.read_text()[-3000:]
    assert "not proved" not in log.read_text()


@pytest.mark.parametrize(("architecture", "id"), FEATURE_OF_ARCHITECTURE.items())
def test_the_feature_that_proves_an_architecture_has_a_model_of_it(env, tmp_path, architecture, id):
    config = tiny_models(env, tmp_path / "log", 300) / feature(id).model / "config.json"
    assert json.loads(config.read_text())["architectures"] == [architecture]
