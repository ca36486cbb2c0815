"""What `VllmConfig.pad_for_cudagraph` answered."""

from typing import Any


def padded_size(vllm_config: Any, batch_size: int) -> int:
    """The smallest captured graph that holds the batch."""
    sizes = vllm_config.compilation_config.cudagraph_capture_sizes
    return batch_size and min(size for size in sizes if size >= batch_size)
