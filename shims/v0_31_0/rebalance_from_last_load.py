"""Elastic expert parallelism asks `rearrange` to use the last load that was recorded."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.distributed.eplb.eplb_state:EplbState.rearrange", "use_last_expert_load")],
    actions=[
        Adapt(
            "vllm_ascend.distributed.eplb.eplb_state:AscendEplbState.rearrange",
            drop={"use_last_expert_load": False},
            feature="--enable-elastic-ep",
        )
    ],
)
