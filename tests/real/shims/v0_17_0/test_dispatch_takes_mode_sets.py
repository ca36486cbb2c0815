from tests.real import pair
from tests.real.harness import proves


@proves("dispatch-takes-mode-sets", plugin="0.15.0rc1", vllm="0.17.0", fails_with="disable_full")
def test_cascade_attention_falls_back_to_a_piecewise_graph():
    runner = pair.worker().model_runner
    from vllm.config import CUDAGraphMode

    runner.compilation_config.cudagraph_capture_sizes = [2]
    runner.compilation_config.max_cudagraph_capture_size = 2
    runner.cudagraph_dispatcher.initialize_cudagraph_keys(CUDAGraphMode.FULL_AND_PIECEWISE, 1)
    modes = [
        runner._determine_batch_execution_and_padding(2, 2, None, 1, cascade)[0] for cascade in (False, True)
    ]
    assert modes == [CUDAGraphMode.FULL, CUDAGraphMode.PIECEWISE]
