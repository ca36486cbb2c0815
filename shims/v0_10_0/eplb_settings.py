"""The plugin's expert load balancing keys moved into eplb_config, and later gave way to vLLM's own."""

from typing import Any

from ascend_compat import Has, Lacks, Setting, Shim

_NESTED = {
    "dynamic_eplb": "dynamic_eplb",
    "eplb_policy_type": "eplb_policy_type",
    "expert_map_path": "expert_map_path",
    "expert_map_record_path": "expert_map_record_path",
    "init_redundancy_expert": "num_redundant_experts",
    "num_iterations_eplb_update": "expert_heat_collection_interval",
    "num_wait_worker_iterations": "algorithm_execution_interval",
}
_VLLM_BALANCES = [Lacks("vllm_ascend.ascend_config:EplbConfig", "dynamic_eplb")]


def _balancing(args: Any) -> bool:
    return bool(args.enable_eplb)


def _tuning(key: str, **home: Any) -> Setting:
    """vLLM rejects these while balancing is off."""
    return Setting(f"eplb_config.{key}", when=_VLLM_BALANCES, only_if=_balancing, **home)


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.14.0rc1",
    when=[Has("vllm_ascend.ascend_config:EplbConfig")],
    actions=[
        *(Setting(old, to=f"eplb_config.{new}") for old, new in _NESTED.items()),
        Setting("gate_eplb"),
        Setting("eplb_config.dynamic_eplb", argument="enable_eplb", when=_VLLM_BALANCES),
        _tuning("num_redundant_experts", argument="eplb_config.num_redundant_experts"),
        _tuning(
            "expert_heat_collection_interval",
            argument=["eplb_config.window_size", "eplb_config.step_interval"],
        ),
        _tuning("eplb_heat_collection_stage", to="eplb_config.load_collection_phase"),
        *(
            Setting(f"eplb_config.{key}", when=_VLLM_BALANCES)
            for key in (*_NESTED.values(), "eplb_heat_collection_stage")
        ),
    ],
)
