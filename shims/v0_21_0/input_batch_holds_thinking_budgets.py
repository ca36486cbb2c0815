"""Thinking budgets are kept by the input batch, in attributes that the plugin's constructor leaves out."""

from typing import Any

from ascend_compat import (
    Has,
    Lacks,
    Refuse,
    RequestField,
    Shim,
    Supply,
)

BATCH = "vllm_ascend.worker.npu_input_batch:NPUInputBatch"


def has_budget(batch: Any, request: Any) -> bool:
    return getattr(request.sampling_params, "thinking_token_budget", None) is not None


SHIM = Shim(
    since="0.21.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    when=[
        Has("vllm.v1.worker.gpu_input_batch", "thinking_budget_state_holder"),
        Lacks(BATCH, "thinking_budget"),
    ],
    actions=[
        Supply(f"{BATCH}.thinking_budget_state_holder", None),
        Supply(f"{BATCH}.thinking_token_budget_reqs", property(lambda batch: set())),
        Refuse(f"{BATCH}.add_request", "thinking_token_budget", only_if=has_budget),
    ],
    until="0.34.0",
    broken=[RequestField("thinking_token_budget")],
)
