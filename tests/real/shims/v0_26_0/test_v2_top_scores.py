from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-top-scores", plugin="0.25.1rc1", vllm="0.26.0", fails_with="compute_topk_logprobs never ran")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.assert_runs("vllm_ascend.worker.v2.sample.logprob:compute_topk_logprobs", logprobs=1)
