from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-postprocess-renamed", plugin="0.22.1rc1", vllm="0.23.0", fails_with="postprocess never ran")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.assert_runs("vllm_ascend.worker.v2.model_runner:postprocess")
