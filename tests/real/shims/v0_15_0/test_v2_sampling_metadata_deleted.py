import os

import pytest

from tests.real import pair
from tests.real.harness import proves


@proves(
    "v2-sampling-metadata-deleted",
    plugin="0.14.0rc1",
    vllm="0.15.0",
    fails_with=r"No module named 'vllm.v1.worker.gpu.sample.metadata'",
)
def test_the_plugins_patches_load_and_its_v2_runner_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.worker.worker import NPUWorker

    os.environ["VLLM_USE_V2_MODEL_RUNNER"] = "1"
    with pytest.raises(UnsupportedError, match="V2 model runner"):
        NPUWorker(None, 0, 0, "")
