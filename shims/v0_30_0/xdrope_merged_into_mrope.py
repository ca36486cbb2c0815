"""XD-RoPE became M-RoPE with more dimensions. The plugin's M-RoPE knows three."""

from typing import Any

from ascend_compat import (
    Has,
    Model,
    Refuse,
    Shim,
    Supply,
)

RUNNER = "vllm_ascend.worker.model_runner_v1:NPUModelRunner"
PROPOSER = "vllm_ascend.spec_decode.llm_base_proposer:AscendSpecDecodeBaseProposer"


def uses_xdrope(runner: Any, vllm_config: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(vllm_config.model_config.mrope_num_dims > 3)


SHIM = Shim(
    since="0.30.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.28.0rc1",
    when=[Has("vllm.config.model:ModelConfig.mrope_num_dims")],
    actions=[
        Supply(f"{RUNNER}.uses_xdrope_dim", 0),
        Supply(f"{PROPOSER}.uses_xdrope_dim", 0),
        Supply(f"{PROPOSER}.draft_uses_xdrope_dim", 0),
        Refuse(f"{RUNNER}.__init__", "A model with XD-RoPE", only_if=uses_xdrope),
    ],
    covers=[
        f"vllm.v1.worker.gpu_model_runner.GPUModelRunner.{name}"
        for name in ("_calc_xdrope_positions", "xdrope_positions")
    ],
    broken=[Model("HunyuanOCR", "HunYuanVL")],
)
