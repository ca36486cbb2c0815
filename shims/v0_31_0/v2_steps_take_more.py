"""The V2 runner's steps take more arguments, and its cache set-up passes one fewer.

The plugin's V2 code for drafts, pipelines, Mamba states, expert load and the 310P is not bridged.
"""

from typing import Any

from ascend_compat import Adapt, Chip, Has, Option, Shim, Together, UnsupportedError, Wrap

RUNNER = "vllm_ascend.worker.v2.model_runner:NPUModelRunner"
BATCH = "vllm_ascend.worker.v2.input_batch:AscendInputBatch"
VERIFIER = "vllm.v1.worker.gpu.spec_decode.adaptive_verification:maybe_create_adaptive_verification_manager"
NOT_BRIDGED = [Option("speculative_config"), "pipeline-parallel", "hybrid", "eplb", Chip("310P")]


def none_unless_asked(create: Any, *, enable_adaptive_verification: bool, **kwargs: Any) -> None:
    if enable_adaptive_verification:
        raise UnsupportedError("Adaptive verification needs vllm-ascend 0.35.0rc1 or later on this vLLM.")


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.gpu.model_runner:GPUModelRunner.execute_model", "randomize_inputs")],
    actions=[
        Adapt(f"{RUNNER}.execute_model", drop={"randomize_inputs": False}, feature="Random dummy inputs"),
        Adapt(
            f"{RUNNER}.prepare_inputs",
            order=["scheduler_output", "batch_req_state", "batch_desc", "num_active_loras"],
            drop={"num_active_loras": lambda count: True},
        ),
        Adapt(f"{BATCH}.make_dummy", drop={"is_padding": lambda padding: True}),
        Wrap(VERIFIER, around=none_unless_asked),
    ],
    covers=[
        VERIFIER.replace(":", "."),
        "vllm_ascend._310p.worker.v2",
        "vllm_ascend.worker.v2.spec_decode",
        "vllm_ascend.distributed.eplb.eplb_state.AscendEplbState",  # which only the V2 runner makes
    ],
    broken=[Together("v2-runner", part) for part in NOT_BRIDGED],  # type: ignore[arg-type]
)
