"""cpu_offload_gb left the cache config. The plugin reads it there before it rebuilds its input batch."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap


def _copy_setting(self: Any, *args: Any, **kwargs: Any) -> None:
    self.cache_config.cpu_offload_gb = self.offload_config.uva.cpu_offload_gb


SHIM = Shim(
    since="0.18.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=36006,
    when=[Has("vllm.config.offload"), Lacks("vllm.config.cache:CacheConfig.cpu_offload_gb")],
    actions=[
        Wrap(
            "vllm_ascend.worker.model_runner_v1:NPUModelRunner.may_reinitialize_input_batch",
            before=_copy_setting,
            preserving=["self.cache_config.cpu_offload_gb"],
        )
    ],
    covers=["vllm.config.cache.CacheConfig.cpu_offload_gb"],
)
