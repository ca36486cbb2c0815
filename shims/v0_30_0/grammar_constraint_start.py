"""Whether a grammar applies yet is now answered as the position from which it does."""

from typing import Any

from ascend_compat import Has, Shim, Supply


def should_advance(manager: Any, request: Any) -> bool:
    return bool(request.use_structured_output and manager._get_constraint_start(request, ()) == 0)


MANAGER = "vllm.v1.structured_output:StructuredOutputManager"

SHIM = Shim(
    since="0.30.0",
    until="0.32.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.30.0rc1",
    when=[Has(f"{MANAGER}._get_constraint_start")],
    actions=[Supply(f"{MANAGER}.should_advance", should_advance)],
)
