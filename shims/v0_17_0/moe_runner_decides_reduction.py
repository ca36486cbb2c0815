"""The MoE runner, not the layer, decides whether to all-reduce, and does not know the plugin's collectives.

After MC2 or all-to-all, which have reduced already, it would multiply the output by the number of ranks.
"""

from typing import Any

from ascend_compat import Has, Shim, Supply, Wrap

LAYERS = "vllm_ascend.ops.fused_moe.fused_moe"


def _layer_decides(runner: Any, self: Any) -> Any:
    runner.maybe_all_reduce_tensor_model_parallel = self.maybe_all_reduce_tensor_model_parallel
    return runner


SHIM = Shim(
    since="0.17.0",
    until="0.20.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.17.0rc1",
    upstream_pr=32344,
    when=[Has("vllm.model_executor.layers.fused_moe.layer:FusedMoE._init_runner")],
    actions=[
        Wrap(f"{LAYERS}:AscendFusedMoE._init_runner", after=_layer_decides),
        # vLLM skips the reduction for a chunked path that the plugin never takes.
        Supply(f"{LAYERS}:AscendMoERunner.use_dp_chunking", False),
    ],
)
