"""The AFD shim outlives a failed first import of the plugin.

A fresh interpreter with a toy plugin first on its path makes that true whatever this one has imported.
"""

import os
import subprocess
import sys

PLATFORM = """
import os
if not os.environ.get("READY"):
    raise ImportError("too early")

class NPUPlatform:
    @classmethod
    def check_and_update_config(cls, vllm_config):
        vllm_config.parallel_config.enable_dbo = False
"""
SCRIPT = """
import os
from types import SimpleNamespace
from ascend_compat.apply.engine import Engine
from ascend_compat.resolve.catalogue import load_catalogue

Engine([entry for entry in load_catalogue() if entry.id == "afd-dual-batch"], "toys").start()
try:
    import vllm_ascend.platform
except ImportError as error:
    print(error)
os.environ["READY"] = "1"
from vllm_ascend.platform import NPUPlatform

parallel = SimpleNamespace(enable_dbo=True, use_ubatching=True)
NPUPlatform.check_and_update_config(SimpleNamespace(additional_config={"afd": {}}, parallel_config=parallel))
print(parallel.enable_dbo)
"""


def test_the_second_import_is_shimmed(tmp_path):
    for package in ("vllm", "vllm_ascend"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").touch()
    (tmp_path / "vllm_ascend/platform.py").write_text(PLATFORM)
    (tmp_path / "vllm/platforms.py").write_text("class current_platform: device_type = 'npu'")
    env = {**os.environ, "ASCEND_COMPAT": "0", "READY": ""}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["too early", "True"], done.stderr
