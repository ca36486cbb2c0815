import os

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves(
    "decode-graph-eligible", plugin="0.30.0rc2", vllm="0.31.0", fails_with="a decode batch lost its graph"
)
def test_a_decode_batch_keeps_its_graph():
    import torch

    os.environ["VLLM_USE_V2_MODEL_RUNNER"] = "1"
    decoder = {
        "kv_transfer_config": engine_parts.connector("kv_consumer"),
        "additional_config": {"recompute_scheduler_enable": True},
    }
    with pair.one_rank(pair.engine_config(**decoder)) as config:
        from vllm.v1.core.sched.output import SchedulerOutput
        from vllm_ascend.worker.v2.model_runner import NPUModelRunner

        # A decode instance computes the last token of a prompt again, which is to run in the decode graph.
        runner, step = NPUModelRunner(config, torch.device("cpu")), SchedulerOutput.make_empty()
        runner.req_states.req_id_to_index["a"] = 0
        runner.req_states.prefill_len.np[0], runner.req_states.num_computed_prefill_tokens[0] = 5, 4
        step.num_scheduled_tokens, step.total_num_scheduled_tokens = {"a": 1}, 1
        batch, uniform_tokens = runner.gather_batch_req_state(step, dummy_run=False)
        assert (batch.has_prefill, uniform_tokens) == (False, 1), "a decode batch lost its graph"
