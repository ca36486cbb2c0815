"""Cross attention reads a host-side bound on sequence lengths, which the plugin leaves unset."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

FIELD = "seq_lens_cpu_upper_bound"


def _bound_by_host_lengths(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    if self.seq_lens_cpu_upper_bound is None:
        self.seq_lens_cpu_upper_bound = self._seq_lens_cpu


SHIM = Shim(
    since="0.20.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=40654,
    when=[
        Has(f"vllm.v1.attention.backend:CommonAttentionMetadata.{FIELD}"),
        Lacks("vllm_ascend.worker.model_runner_v1", FIELD),
    ],
    actions=[
        Wrap(
            "vllm_ascend.attention.utils:AscendCommonAttentionMetadata.__init__", after=_bound_by_host_lengths
        )
    ],
)
