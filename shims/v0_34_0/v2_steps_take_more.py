"""The V2 runner's steps pass more along, and its input batch has a field for the graph that it may use.

Only vLLM's own back ends can run a prefill of one token as a decode, so such a batch stays a prefill.
"""

from typing import Any

from ascend_compat import (
    Adapt,
    Has,
    Lacks,
    Shim,
    Wrap,
)

RUNNER = "vllm_ascend.worker.v2.model_runner:NPUModelRunner"
BATCH = "vllm_ascend.worker.v2.input_batch:AscendInputBatch"


def keep_prefills(result: Any, *args: Any, **kwargs: Any) -> Any:
    state, _ = result
    if state is None or not state.has_prefill:
        return result
    return state._replace(decode_graph_eligible=False, prefill_runs_as_decode_np=None), None


def with_eligibility(init: Any, batch: Any, **fields: Any) -> None:
    init(batch, **{"decode_graph_eligible": not fields["has_prefill"], **fields})


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.worker.gpu.input_batch:InputBatch.decode_graph_eligible"),
        Lacks("vllm.v1.worker.gpu_model_runner"),
    ],
    actions=[
        Adapt(f"{RUNNER}.execute_model", drop={"randomize_inputs": False}, feature="Random dummy inputs"),
        Adapt(
            f"{RUNNER}.prepare_inputs",
            order=["scheduler_output", "batch_req_state", "batch_desc", "num_active_loras"],
            drop={"num_active_loras": lambda count: True},
        ),
        Wrap("vllm.v1.worker.gpu.model_runner:GPUModelRunner.gather_batch_req_state", after=keep_prefills),
        Wrap(f"{BATCH}.__init__", around=with_eligibility),
        Adapt(f"{BATCH}.make_dummy", drop={"is_padding": lambda padding: True}),
    ],
)
