"""The plugin expects vLLM to leave out the training-only weights of Kimi K3's draft, which comes later."""

from ascend_compat import Gate, Has, Shim

SHIM = Shim(
    since="0.28.0",
    until="0.29.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.28.0rc1",
    when=[
        Has("vllm.v1.worker.gpu_model_runner:count_nans_per_row"),
        Has("vllm.models.kimi_k3.nvidia.dspark_mla", "checkpoint_skip_substrs"),
    ],
    actions=[Gate("0.27.1", within="vllm_ascend.models.kimi_k3_dspark")],
)
