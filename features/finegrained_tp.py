"""The embedding and the output layer, each split between replicas."""

from ascend_compat.declare.feature import Feature, additional

_SIZES = {"lmhead_tensor_parallel_size": 4, "embedding_tensor_parallel_size": 4}

FEATURE = Feature(
    flag="finegrained_tp_config in --additional-config",
    in_use=lambda config: additional(config, "finegrained_tp_config"),
    model="many-experts",
    engine={
        "tensor_parallel_size": 2,
        "data_parallel_size": 8,
        "enable_expert_parallel": True,
        "additional_config": {"finegrained_tp_config": _SIZES},
    },
    pack="sixteen-ranks",
    evidence=[r"vllm_ascend\.ops\.vocab_parallel_embedding:_get_logits_lmheadtp"],
    rounding="bfloat16",
)
