"""Off vLLM 0.15.0 the plugin's MoE layers expect the MoE runner, which only arrives in 0.17.0.

They keep their old branches. The rest of the plugin needs its new ones.
"""

from typing import Any

from ascend_compat import Gate, Has, Lacks, Shim, Wrap

LAYERS = "vllm_ascend.ops.fused_moe.fused_moe"
RUNNER = "vllm.model_executor.layers.fused_moe.runner.default_moe_runner"


def _keep_transform(result: None, self: Any, *args: Any, **kwargs: Any) -> None:
    # The one new branch of that module that this vLLM does need.
    self._routed_input_transform = kwargs.get("routed_input_transform")


SHIM = Shim(
    since="0.16.0",
    until="0.17.0",
    plugins_from="0.15.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=32344,
    when=[
        Lacks(RUNNER),
        Has("vllm.model_executor.layers.fused_moe.shared_fused_moe", "self._routed_input_transform"),
        Has(LAYERS, 'vllm_version_is("0.15.0")'),
    ],
    actions=[
        Gate("0.15.0", within=LAYERS),
        Gate("0.15.0", within="vllm_ascend._310p.fused_moe.fused_moe"),
        Wrap(f"{LAYERS}:AscendSharedFusedMoE.__init__", after=_keep_transform),
    ],
    covers=[RUNNER],
)
