"""The map of experts to ranks got a manager and a module of its own."""

from typing import Any

from ascend_compat import (
    Has,
    Moved,
    Shim,
    Supply,
)

OLD, NEW = (f"vllm.model_executor.layers.fused_moe.{name}" for name in ("layer", "expert_map_manager"))


def described(expert_map: Any) -> str:
    """For a line of the log."""
    return ", ".join(f"{local}->{expert}" for expert, local in enumerate(expert_map.tolist()) if local != -1)


SHIM = Shim(
    since="0.22.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    when=[
        Has(NEW),
        Has("vllm_ascend.ops.fused_moe.fused_moe", "UnquantizedFusedMoEMethod, get_compressed_expert_map"),
    ],
    actions=[
        Moved(f"{OLD}:determine_expert_map", to=NEW),
        Supply(f"{OLD}:get_compressed_expert_map", described),
    ],
)
