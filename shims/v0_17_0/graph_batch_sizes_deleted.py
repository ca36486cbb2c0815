"""The model runner no longer lists its graph sizes, which the plugin reads in graph mode."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

RUNNER = "vllm.v1.worker.gpu_model_runner:GPUModelRunner"


def _sizes(self: Any) -> list[int]:
    # Read each time, since speculative decoding rounds them after the runner is built.
    return sorted(self.compilation_config.cudagraph_capture_sizes or ())


SHIM = Shim(
    since="0.17.0",
    until="0.18.0",
    adapted_in="0.17.0rc1",
    upstream_pr=35552,
    when=[Has(RUNNER, "cudagraph_dispatcher"), Lacks(RUNNER, "self.cudagraph_batch_sizes")],
    actions=[Supply(f"{RUNNER}.cudagraph_batch_sizes", property(_sizes))],
)
