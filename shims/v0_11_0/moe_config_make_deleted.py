"""FusedMoEConfig.make was deleted, when the quantisation it worked out became the MoE method's job."""

from typing import Any

from ascend_compat import Adapt, Lacks, Shim, Supply, Together

_MAKE = "vllm.model_executor.layers.fused_moe.config:FusedMoEConfig.make"


def _make(cls: type[Any], /, **fields: Any) -> Any:
    return cls(**fields)


SHIM = Shim(
    since="0.11.0",
    adapted_in="0.11.0rc0",
    upstream_pr=22537,
    when=[Lacks("vllm.model_executor.layers.fused_moe.config:FusedMoEConfig.make")],
    actions=[
        Supply(_MAKE, classmethod(_make)),
        Adapt(_MAKE, drop={"quant_config": None}, feature="A quantised MoE model"),
    ],
    broken=[Together("moe", each) for each in ("w8a8", "other-quantization", "remaining-quantization")],
)
