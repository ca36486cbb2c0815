from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-batch-bounds-lengths", plugin="0.19.1rc1", vllm="0.20.2", fails_with="seq_lens_cpu_upper_bound")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
