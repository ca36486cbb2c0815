from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves("v2-buffers-rebuilt", plugin="0.13.0", vllm="0.14.1", fails_with="get_cuda_view_from_cpu_tensor")
def test_the_v2_runner_is_refused():
    with v2_parts.refused():
        v2_parts.generate()
