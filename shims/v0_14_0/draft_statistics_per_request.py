"""The statistics of speculation leave out drafts that a grammar rejected, which the plugin never counts."""

from ascend_compat import Adapt, Has, Shim

METHOD = "vllm.v1.core.sched.scheduler:Scheduler.make_spec_decoding_stats"

SHIM = Shim(
    since="0.14.0",
    until="0.35.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.14.0rc1",
    upstream_pr=29821,
    when=[Has(METHOD, "num_invalid_spec_tokens")],
    actions=[Adapt(METHOD, default={"num_invalid_spec_tokens": None, "request_id": ""})],
)
