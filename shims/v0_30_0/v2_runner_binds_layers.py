"""The V2 runner binds KV caches through a new function, so the plugin's replacement is silently unused."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.30.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.30.0rc1",
    when=[Has("vllm.v1.worker.utils:bind_kv_cache_to_layers")],
    actions=[REFUSE_V2],
    covers=[*CODE, "vllm_ascend.distributed.eplb.state.AscendEplbState"],  # which only V2 makes
    broken=BROKEN,
)
