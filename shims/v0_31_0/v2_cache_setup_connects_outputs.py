"""The V2 runner makes its connector for routed experts with its cache. The plugin copied the older code."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

WORKER = "vllm.distributed.aux_output_connector.worker"


def connect(result: None, runner: Any, *args: Any, **kwargs: Any) -> None:
    from vllm.distributed.aux_output_connector.worker import get_aux_output_connector

    if runner.vllm_config.aux_output_config.enabled:
        runner.aux_output_connector = get_aux_output_connector(
            runner.model, runner.vllm_config, runner.kv_cache_config
        )


SHIM = Shim(
    since="0.31.0",
    until="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{WORKER}:get_aux_output_connector"), Lacks(WORKER, "def initialize_output_storage")],
    actions=[Wrap("vllm_ascend.worker.v2.model_runner:NPUModelRunner.initialize_kv_cache", after=connect)],
    covers=["vllm.v1.worker.gpu.model_runner.GPUModelRunner.init_routed_experts_capturer"],
)
