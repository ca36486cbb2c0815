import os
import sys
from pathlib import Path

import pytest

from ascend_compat.verify.environment import environment
from ascend_compat.verify.launch import RAY, TIMEOUT
from ascend_compat.verify.process import run_job
from ascend_compat.verify.scenarios import run_scenario

pytestmark = pytest.mark.real

SHIM = """
from ascend_compat import Shim, Supply
SHIM = Shim(since="0.10.0", actions=[Supply("vllm.envs:ONLY_HERE", 1)])
"""


@pytest.mark.parametrize(
    ("plugin", "vllm", "error"),
    [("0.14.0rc1", "0.16.0", "No module named"), ("0.23.0", "0.24.0", "free_blocks")],
)
def test_two_nodes_generate_only_with_shims(plugin, vllm, error):
    env = environment(plugin, vllm)
    assert run_scenario(env, "ray").error is None
    assert error in run_scenario(env, "ray", shims=False).error


def test_each_node_that_differs_is_named(tmp_path):
    env, older = (environment("0.14.0rc1", vllm, extra=[RAY]) for vllm in ("0.16.0", "0.15.0"))
    (tmp_path / "only_here.py").write_text(SHIM)
    (tmp_path / "only_here-1.dist-info").mkdir()
    (tmp_path / "only_here-1.dist-info/METADATA").write_text("Name: only-here\nVersion: 1\n")
    (tmp_path / "only_here-1.dist-info/entry_points.txt").write_text(
        "[ascend_compat.shims]\nmine = only_here\n"
    )
    bare = str(Path(sys.base_prefix, "bin", "python{}.{}".format(*sys.version_info)))
    nodes = {
        "127.0.0.2": (str(env.python), {}),
        "127.0.0.3": (str(older.python), {}),
        "127.0.0.4": (str(env.python), {"PYTHONPATH": str(tmp_path)}),
        "127.0.0.5": (bare, {"PYTHONPATH": os.pathsep.join(map(str, env.layers))}),
    }
    driver = tmp_path / "driver"
    driver.mkdir()
    (driver / "ray_driver.py").symlink_to(Path(__file__).with_name("ray_driver.py"))
    variables = {"PYTHONPATH": str(driver)}
    said = run_job(
        env, "ray_driver", {"nodes": nodes}, log=tmp_path / "log", timeout=TIMEOUT, variables=variables
    )
    complaints = {part.partition(" ")[0]: part for part in said.split("Ray node ")[1:]}
    assert complaints.keys() == {"127.0.0.3", "127.0.0.4", "127.0.0.5"}, said
    assert "it has vLLM 0.15.0" in complaints["127.0.0.3"]
    assert "it has shims" in complaints["127.0.0.4"]
    assert "ascend-compat is not installed" in complaints["127.0.0.5"]
