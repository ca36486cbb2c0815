"""The share of memory to use is unset by default, and is then worked out by a property."""

from typing import Any

from ascend_compat import (
    Has,
    Shim,
    Wrap,
)


def settle(worker: Any, vllm_config: Any, *args: Any, **kwargs: Any) -> None:
    cache = vllm_config.cache_config
    cache.gpu_memory_utilization = cache.resolved_gpu_memory_utilization


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.config.cache:CacheConfig.resolved_gpu_memory_utilization")],
    actions=[Wrap("vllm_ascend.worker.worker:NPUWorker.__init__", before=settle)],
)
