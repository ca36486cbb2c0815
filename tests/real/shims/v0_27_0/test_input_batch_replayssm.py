import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("input-batch-replayssm", plugin="0.26.0rc1", vllm="0.27.1", fails_with="use_replayssm")
def test_requests_enter_the_batch_and_replayssm_is_refused():
    engine = pair.llm()
    assert small_parts.generate(engine) == small_parts.expected()
    from vllm.v1.worker.gpu_model_runner import GPUModelRunner

    config = engine.llm_engine.vllm_config
    config.cache_config.use_replayssm = True
    with pytest.raises(UnsupportedError, match="ReplaySSM"):
        GPUModelRunner(config, "cpu")
