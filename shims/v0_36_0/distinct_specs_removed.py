"""A KV cache group no longer lists the distinct layouts of its layers."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

GROUP = "vllm.v1.kv_cache_interface:KVCacheGroup"


def distinct_specs(self: Any) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(self.kv_cache_specs.values()))


SHIM = Shim(
    since="0.36.0",
    plugins_from="0.30.0rc2",
    when=[Has(f"{GROUP}.for_layers"), Lacks(f"{GROUP}.distinct_specs")],
    actions=[Supply(f"{GROUP}.distinct_specs", property(distinct_specs))],
)
