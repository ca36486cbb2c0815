"""The less common ways to split tokens or single layers between ranks."""

import os

from ascend_compat.declare.feature import Feature, additional

_PROVED = ("lmhead_tensor_parallel_size", "embedding_tensor_parallel_size")

FEATURE = Feature(
    flag="FlashComm2, layer_sharding, pass_config.enable_sp, or fine-grained TP of the inner layers",
    in_use=lambda config: (
        os.environ.get("VLLM_ASCEND_FLASHCOMM2_PARALLEL_SIZE", "0") != "0"
        or additional(config, "enable_flashcomm2_parallel_size", "layer_sharding")
        or getattr(config.compilation_config.pass_config, "enable_sp", False)  # vLLM 0.32 removed it
        or (
            additional(config, "finegrained_tp_config")
            and any(
                name not in _PROVED and size not in (0, 1)
                for name, size in config.additional_config["finegrained_tp_config"].items()
            )
        )
    ),
    code=r"flashcomm2|layer_shard",
    beyond="no proof has been written for it",
)
