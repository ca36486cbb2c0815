"""The engine samples in a second call to the worker, which the plugin's model runner knows nothing of."""

from typing import Any, NoReturn

from ascend_compat import Has, Refuse, Shim, UnsupportedError, Wrap


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise UnsupportedError(
        "vllm-ascend 0.11 cannot start an engine on vLLM 0.11.1 or later: its models import and construct, "
        "but its model runner is not bridged. Install vLLM 0.11.0, or vllm-ascend 0.12.0rc1 with vLLM 0.12.0."
    )


SHIM = Shim(
    since="0.11.1",
    plugins_from="0.11.0rc0",
    adapted_in="0.12.0rc1",
    upstream_pr=26866,
    when=[Has("vllm.v1.worker.worker_base:WorkerBase.sample_tokens")],
    actions=[
        Wrap("vllm_ascend.worker.model_runner_v1:NPUModelRunner.__init__", before=_refuse),
        # Only that runner calls it, for speculative decoding.
        Refuse("vllm.v1.sample.rejection_sampler:compute_probs", "Speculative decoding"),
    ],
    broken=["dense"],
)
