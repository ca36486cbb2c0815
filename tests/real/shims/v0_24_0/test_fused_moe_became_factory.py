import os
import subprocess
import sys

import pytest

from tests.real.harness import on_pair


@pytest.mark.proves("fused-moe-became-factory")
@on_pair(plugin="0.22.1rc1", vllm="0.24.0", shims=False)
def test_a_plugin_that_subclasses_fused_moe_is_refused_with_the_reason():
    from vllm.model_executor.layers.fused_moe.layer import FusedMoE

    assert not isinstance(FusedMoE, type)
    with pytest.raises(ImportError, match=r"fused_moe\.layer"):  # all that the user would be told
        import vllm_ascend.ops.fused_moe.fused_moe  # noqa: F401
    launch = subprocess.run(
        [sys.executable, "-c", "import ascend_compat, vllm"],
        env=os.environ | {"ASCEND_COMPAT": "1"},
        capture_output=True,
        text=True,
    )
    assert launch.returncode != 0
    assert "turned the class FusedMoE into a function" in launch.stderr
