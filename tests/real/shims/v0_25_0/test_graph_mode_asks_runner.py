from tests.real import pair
from tests.real.harness import proves


@proves("graph-mode-asks-runner", plugin="0.23.0", vllm="0.25.1", fails_with=r"assert \[1, 2, 4, 8\] ==")
def test_capture_sizes_are_rounded_for_speculation():
    runner = pair.worker().model_runner
    from vllm.config import CUDAGraphMode

    graphs = runner.compilation_config
    graphs.cudagraph_mode = CUDAGraphMode.FULL_DECODE_ONLY
    graphs.cudagraph_capture_sizes, graphs.max_cudagraph_capture_size = [1, 2, 4, 8], 8
    runner.uniform_decode_query_len = 4
    runner._check_and_update_cudagraph_mode([], [])
    assert graphs.cudagraph_capture_sizes == [4, 8]
