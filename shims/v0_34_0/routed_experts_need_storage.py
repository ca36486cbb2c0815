"""The V2 runner allocates the store of routed experts with its cache. The plugin copied the older code."""

from typing import Any

from ascend_compat import Has, Shim, Wrap

WORKER = "vllm.distributed.aux_output_connector.worker"


def allocate_store(result: None, runner: Any, *args: Any, **kwargs: Any) -> None:
    from vllm.distributed.aux_output_connector.worker import get_aux_output_connector

    if runner.vllm_config.aux_output_config.enabled:
        if runner.aux_output_connector is None:  # the profile run makes it, unless that was skipped
            runner.aux_output_connector = get_aux_output_connector(runner.model, runner.vllm_config)
        runner.aux_output_connector.initialize_output_storage(runner.kv_cache_config)


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(WORKER, "def initialize_output_storage")],
    actions=[
        Wrap("vllm_ascend.worker.v2.model_runner:NPUModelRunner.initialize_kv_cache", after=allocate_store)
    ],
)
