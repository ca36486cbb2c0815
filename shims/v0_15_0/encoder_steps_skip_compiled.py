"""Whisper's decoder is compiled for steps without encoder output; on the others the runner must bypass it."""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def _bypass_with_encoder_output(self: Any, *args: Any) -> None:
    from vllm.forward_context import get_forward_context

    model_kwargs = args[-1]
    if model_kwargs.get("encoder_outputs"):
        get_forward_context().skip_compiled = True


RUN_MODEL = "vllm_ascend.worker.model_runner_v1:NPUModelRunner._generate_process_reqs_hidden_states"

SHIM = Shim(
    since="0.15.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=30385,
    when=[Has("vllm.forward_context:ForwardContext.skip_compiled"), Has(RUN_MODEL)],
    actions=[Wrap(RUN_MODEL, before=_bypass_with_encoder_output)],
)
