"""Requests, attention groups and cache specs all changed under the plugin's copy of the model runner."""

from typing import Any, NoReturn

from ascend_compat import Has, Shim, UnsupportedError, Wrap


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise UnsupportedError(
        "vllm-ascend 0.10 cannot start an engine on vLLM 0.11.0 or later: its models import and construct, "
        "but its model runner is not bridged. Install vllm-ascend 0.11.0 with vLLM 0.11.0."
    )


SHIM = Shim(
    since="0.11.0",
    adapted_in="0.11.0rc0",
    upstream_pr=24548,
    when=[Has("vllm.v1.core.sched.output:NewRequestData", "mm_features")],
    actions=[Wrap("vllm_ascend.worker.model_runner_v1:NPUModelRunner.__init__", before=_refuse)],
    broken=["dense"],
)
