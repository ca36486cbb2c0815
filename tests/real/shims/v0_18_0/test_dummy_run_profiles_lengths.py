from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("dummy-run-profiles-lengths", plugin="0.17.0rc1", vllm="0.18.0", fails_with="profile_seq_lens")
def test_graph_capture_can_call_the_dummy_run():
    runner = pair.worker().model_runner
    from vllm.config import CUDAGraphMode
    from vllm.forward_context import BatchDescriptor

    with parts.calls() as called:
        runner._warmup_and_capture(BatchDescriptor(2), CUDAGraphMode.NONE, num_warmups=0)
    assert "vllm.model_executor.models.llama:forward" in called
