"""One request's cached context split between ranks."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--decode-context-parallel-size or --prefill-context-parallel-size",
    in_use=lambda config: (
        config.parallel_config.decode_context_parallel_size > 1
        or getattr(config.parallel_config, "prefill_context_parallel_size", 1) > 1  # vLLM 0.12 added it
    ),
    code=r"context_parallel|_cp\b|dcp",
    model="moe",
    engine={"tensor_parallel_size": 2, "decode_context_parallel_size": 2},
    pack="split",
    evidence=[r"vllm_ascend\.attention\..*mla_cp:_forward_decode", r"vllm_ascend\..*mla_cp:_reorg_kvcache"],
    rounding="router",
)
