"""Capture sizes are kept by CompilationConfig alone, in ascending order."""

from typing import Any

from ascend_compat import Has, Shim, Supply


def _init_with_sizes(self: Any, cudagraph_capture_sizes: list[int]) -> None:
    """Sizes that the config has already win, as they did."""
    chosen = self.cudagraph_capture_sizes
    self.cudagraph_capture_sizes = sorted(set(cudagraph_capture_sizes if chosen is None else chosen))
    self.max_cudagraph_capture_size = max(self.cudagraph_capture_sizes, default=0)
    self.post_init_cudagraph_sizes()


SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    upstream_pr=26016,
    when=[Has("vllm.config.compilation:CompilationConfig.post_init_cudagraph_sizes")],
    actions=[
        Supply("vllm.config.compilation:CompilationConfig.init_with_cudagraph_sizes", _init_with_sizes),
        # The plugin retunes the sizes only when this lists one, as the old default did.
        Supply("vllm.config.scheduler:SchedulerConfig.cuda_graph_sizes", ()),
    ],
)
