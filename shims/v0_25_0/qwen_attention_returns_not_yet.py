"""Qwen3-Next's attention layers still write into `output` in 0.25, and the plugin's branch for main returns.

The model would run on, reading a buffer that nothing wrote.
"""

from ascend_compat import Gate, Has, Shim

SHIM = Shim(
    since="0.25.0",
    until="0.26.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.25.1rc1",
    upstream_pr=46998,
    when=[
        Has("vllm.model_executor.models.qwen3_dspark"),
        Has("vllm.model_executor.models.qwen3_next:Qwen3NextAttention.forward", "output[:]"),
    ],
    actions=[
        Gate("0.24.0", within="vllm_ascend.patch.worker.patch_qwen3_5"),
        Gate("0.24.0", within="vllm_ascend.ops.gdn"),
    ],
)
