"""The plugin's schedulers for dynamic batches and chunks, short requests, batch jobs and DyntraLB."""

from ascend_compat.declare.feature import Feature, additional

_SWITCHES = (
    "batch_job_sched_config.enabled",
    "decoder_append_prefill_enable",
    "dyntra_lb_config.enabled",
    "profiling_chunk_config.enabled",
    "short_request_first_config.enabled",
)

FEATURE = Feature(
    flag="one of the plugin's other schedulers in --additional-config",
    in_use=lambda config: additional(
        config,
        "SLO_limits_for_dynamic_batch",
        *(f"{section}{key}" for section in ("", "scheduler_config.") for key in _SWITCHES),
    ),
    code=r"dynamic_batch|profiling_chunk|short_request|batch_job|dyntra|append_prefill",
    beyond="no proof has been written for it, and several of them decide by measured step times",
)
