"""vllm-omni 0.31 needs vLLM 0.31, for which no plugin was released. The bridged pair gives it one."""

import json
import subprocess
import sys
import zipfile

import pytest
from packaging.version import Version

from ascend_compat.sources import index
from ascend_compat.verify.environment import environment
from ascend_compat.verify.models import tiny_models

pytestmark = pytest.mark.real
PLUGIN, OMNI = "0.30.0rc2", "0.31.0rc1"
#: What it imports on the way to a config. Its other requirements are for diffusion and speech models.
REQUIREMENTS = ["aenum==3.1.16", "omegaconf", "janus", "prettytable", "soundfile", "soxr"]
CONFIGURE = """
import sys
import ascend_compat
from vllm_omni.engine.arg_utils import OmniEngineArgs

config = OmniEngineArgs(model=sys.argv[1], max_model_len=512, worker_type="ar").create_engine_config()
print(type(config.model_config).__name__, config.parallel_config.worker_cls)
"""


def test_it_fails_on_the_native_pair_and_configures_on_the_pair_that_explain_offers(tmp_path):
    site = tmp_path / "site-packages"
    with zipfile.ZipFile(index.download("vllm-omni", Version(OMNI), tmp_path, wheel=True)) as wheel:
        wheel.extractall(site)

    def configure(vllm):
        env = environment(PLUGIN, vllm, extra=REQUIREMENTS)
        command = [env.python, "-c", CONFIGURE, tiny_models(env, tmp_path / "log", 300) / "qwen3"]
        variables = {**env.variables, "PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"}
        return subprocess.run(command, env=variables, cwd=env.folder, capture_output=True, text=True)

    native = configure("0.30.0")
    assert native.returncode and "aux_output_config" in native.stderr
    explain = [
        sys.executable,
        "-m",
        "ascend_compat",
        "explain",
        "--format=json",
        "--plugin",
        PLUGIN,
        "--vllm=0.30.0",
    ]
    answer = json.loads(subprocess.run(explain, input=native.stderr, capture_output=True, text=True).stdout)
    assert answer["fixes"][0]["message"] == f"Install vllm-ascend {PLUGIN} on vLLM 0.31.0, and turn shims on"

    bridged = configure("0.31.0")
    assert bridged.returncode == 0, bridged.stderr
    assert "OmniModelConfig vllm_omni.platforms.npu.worker." in bridged.stdout
