from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-sampler-logprob-ids", plugin="0.20.2rc1", vllm="0.21.0", fails_with="rejection_sampler_utils")
def test_the_workers_patches_load_and_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
