from tests.real import pair
from tests.real.harness import proves


@proves("async-output-cuda-event", plugin="0.23.0", vllm="0.25.1", fails_with="_EventPlaceholder")
def test_events_still_wait_after_the_runner_is_built():
    import torch

    pair.engine_config()
    import vllm_ascend.ops  # noqa: F401
    from vllm_ascend.worker.model_runner_v1 import _torch_cuda_wrapper

    with _torch_cuda_wrapper():
        pass
    assert torch.cuda.Event is torch.npu.Event
