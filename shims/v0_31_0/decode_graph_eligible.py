"""The V2 runner asks whether a batch may use a decode graph, where it asked whether the batch has a prefill.

The plugin's V2 runner passes `has_prefill` in that position, which now means the reverse.
"""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.31.0",
    until="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.v1.worker.utils:get_uniform_decode_token_count", "decode_graph_eligible"),
        Has("vllm.v1.worker.gpu_model_runner"),
    ],
    actions=[REFUSE_V2],
    covers=[*CODE, "vllm_ascend.distributed.eplb.eplb_state.AscendEplbState"],  # which only V2 makes
    broken=BROKEN,
)
