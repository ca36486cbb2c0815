"""The quantised formats that no other feature runs, such as W4A4, FP8, and the caches of MLA."""

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.quantization import formats

FEATURE = Feature(
    flag="--kv-cache-dtype, or a quantised format such as W4A4, W8A16, FP8 or a quantised MLA cache",
    in_use=lambda config: "other" in formats(config),
    code=r"w4a4|w8a16|w4a16_mxfp4|(?<!mx)fp8|mxfp_c8|turboquant",
    beyond="no proof has been written for these formats",
)
