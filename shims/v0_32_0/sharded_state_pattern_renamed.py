"""The file pattern of sharded checkpoints was renamed when one for pipeline parallelism joined it."""

from typing import Any

from ascend_compat import Has, Shim, Supply

LOADER = "vllm.model_executor.model_loader.sharded_state_loader:ShardedStateLoader"


def pattern() -> Any:
    from vllm.model_executor.model_loader.sharded_state_loader import ShardedStateLoader

    return ShardedStateLoader.TP_ONLY_PATTERN


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{LOADER}.TP_ONLY_PATTERN")],
    actions=[Supply(f"{LOADER}.DEFAULT_PATTERN", build=pattern)],
)
