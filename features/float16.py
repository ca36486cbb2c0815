"""Weights and activations in float16, for which vLLM and the plugin have branches of their own."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="--dtype float16, or a checkpoint in float16",
    in_model=lambda model: str(model.dtype).removeprefix("torch.") in ("float16", "half"),
    beyond="only single shims have proofs in this type",
)
