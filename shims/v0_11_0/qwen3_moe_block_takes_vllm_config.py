"""Qwen3MoeSparseMoeBlock takes the whole VllmConfig, and tells its experts about sequence parallelism."""

import copy
from collections.abc import Callable
from typing import Any

from ascend_compat import Adapt, Has, Shim, Wrap

_BLOCK = "vllm.model_executor.models.qwen3_moe:Qwen3MoeSparseMoeBlock.__init__"


def _from_parts(
    init: Callable[..., None], self: Any, config: Any, quant_config: Any = None, prefix: str = ""
) -> None:
    from vllm.config import get_current_vllm_config

    whole = copy.copy(get_current_vllm_config())
    whole.model_config = copy.copy(whole.model_config)
    whole.model_config.hf_text_config, whole.quant_config = config, quant_config
    init(self, vllm_config=whole, prefix=prefix)


SHIM = Shim(
    since="0.11.0",
    plugins_from="0.10.2rc1",
    adapted_in="0.11.0rc0",
    upstream_pr=24982,
    when=[Has(_BLOCK, "vllm_config: VllmConfig")],
    actions=[
        Wrap(_BLOCK, around=_from_parts, only_if=lambda *args, **kwargs: "config" in kwargs),
        Adapt(
            "vllm_ascend.ops.common_fused_moe:AscendFusedMoE.__init__",
            drop={"is_sequence_parallel": False},
            feature="Sequence-parallel MoE",
        ),
    ],
)
