"""A Llama in float16, for which vLLM and the plugin have branches of their own."""

from ascend_compat.declare.feature import Feature, is_float16

FEATURE = Feature(flag="--dtype float16, or a checkpoint in float16", in_model=is_float16, rounding="float16")
