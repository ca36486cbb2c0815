"""With max_model_len=-1 the engine tells the workers the length that fits in memory."""

from ascend_compat import Has, Option, Refuse, Shim

SHIM = Shim(
    since="0.14.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.14.0rc1",
    upstream_pr=29431,
    when=[Has("vllm.v1.engine.core", '"update_max_model_len"')],
    actions=[Refuse("vllm_ascend.worker.worker:NPUWorker.update_max_model_len", "max_model_len=-1")],
    broken=[Option("max_model_len", -1)],
)
