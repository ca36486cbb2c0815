"""The plugin's separate code for the Atlas 300I."""

import sys

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="an Atlas 310P card",
    in_use=lambda config: (
        "310P" in vars(sys.modules["vllm_ascend._build_info"]).get("__device_type__", "")
        if "vllm_ascend._build_info" in sys.modules
        else False
    ),
    code=r"_?310p",
    beyond="the stand-in plays an Atlas A2, and has none of this chip's operators",
)
