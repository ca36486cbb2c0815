import pytest

from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("routed-experts-by-request", plugin="0.20.2rc1", vllm="0.21.0", fails_with="_get_routed_experts")
def test_requests_finish_without_routed_experts_and_asking_for_them_is_refused():
    from ascend_compat import UnsupportedError

    made = engine_parts.scheduler()
    output = engine_parts.finish(made)
    assert output.finished and output.routed_experts is None

    from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

    made.vllm_config.model_config.enable_return_routed_experts = True
    with pytest.raises(UnsupportedError, match="--enable-return-routed-experts"):
        NPUModelRunner(made.vllm_config, "cpu")
