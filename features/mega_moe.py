"""The other operators that fuse the experts with their communication."""

import os

from ascend_compat.declare.feature import Feature

_OTHERS = ("2", "3")

FEATURE = Feature(
    flag="enable_fused_mc2 set to 2 or 3",
    in_use=lambda config: (
        os.environ.get("VLLM_ASCEND_ENABLE_FUSED_MC2") in _OTHERS
        or str((config.additional_config or {}).get("enable_fused_mc2")) in _OTHERS
    ),
    code=r"mega_moe",
    beyond="only a rehearsed command has CANN's cann_ops_transformer package, which holds MegaMoe",
)
