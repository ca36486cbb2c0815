"""The plugin expects XD-RoPE to have been merged into M-RoPE, which comes a release later.

It would give an XD-RoPE model plain positions without a word. M-RoPE always has three dimensions until then.
"""

from typing import Any

from ascend_compat import Has, Model, Refuse, Shim, Supply


def uses_xdrope(runner: Any, vllm_config: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(vllm_config.model_config.uses_xdrope_dim > 0)


SHIM = Shim(
    since="0.29.0",
    until="0.30.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.29.0rc1",
    when=[Has("vllm.v1.attention.ops.pcp"), Has("vllm.config.model:ModelConfig.uses_xdrope_dim")],
    actions=[
        Supply("vllm.config.model:ModelConfig.mrope_num_dims", 3),
        Refuse(
            "vllm.v1.worker.gpu_model_runner:GPUModelRunner.__init__",
            "A model with XD-RoPE",
            only_if=uses_xdrope,
        ),
    ],
    broken=[Model("HunyuanOCR", "HunYuanVL")],
)
