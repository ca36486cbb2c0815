"""FlashComm, and the other ways to split tokens or single layers between ranks."""

import os

from ascend_compat.declare.feature import Feature, additional

FEATURE = Feature(
    flag="FlashComm, sequence parallelism, finegrained_tp_config or layer_sharding",
    in_use=lambda config: (
        any(
            os.environ.get(f"VLLM_ASCEND_{name}", "0") != "0"
            for name in ("ENABLE_FLASHCOMM1", "FLASHCOMM2_PARALLEL_SIZE")
        )
        or additional(
            config, "enable_flashcomm1", "enable_shared_expert_dp", "finegrained_tp_config", "layer_sharding"
        )
        or getattr(config.compilation_config.pass_config, "enable_sp", False)  # vLLM 0.32 removed it
    ),
    code=r"flashcomm|sequence_parallel|linear_op|layer_shard",
    beyond="no proof has been written for it",
)
