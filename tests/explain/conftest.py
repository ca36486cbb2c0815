import io
import json
import os
import sys

import pytest

from ascend_compat import cli


@pytest.fixture
def explain(tmp_path, monkeypatch, capsys):
    """Runs the command on a log, where nothing is installed, and returns its JSON."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("VLLM_")]:
        monkeypatch.delenv(name)

    def run(log, plugin=None, vllm=None):
        data = log if isinstance(log, bytes) else log.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        options = [f"--{name}={value}" for name, value in (("plugin", plugin), ("vllm", vllm)) if value]
        code = cli.main(["explain", "--format=json", *options])
        answer = json.loads(capsys.readouterr().out)
        assert code == bool(answer["error"])
        return answer

    return run
