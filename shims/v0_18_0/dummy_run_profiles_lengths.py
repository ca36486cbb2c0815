"""Graph capture passes _dummy_run profile_seq_lens, which is None outside the GPU worker's profiling."""

from ascend_compat import Adapt, Has, Lacks, Shim

PLUGINS = (
    "vllm_ascend.worker.model_runner_v1:NPUModelRunner._dummy_run",
    "vllm_ascend._310p.model_runner_310p:NPUModelRunner310._dummy_run",
)

SHIM = Shim(
    since="0.18.0",
    until="0.34.0",
    plugins_from="0.16.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=30515,
    when=[
        Has("vllm.v1.worker.gpu_model_runner:GPUModelRunner._dummy_run", "profile_seq_lens"),
        Lacks(PLUGINS[0], "profile_seq_lens"),
    ],
    actions=[Adapt(method, drop={"profile_seq_lens": None}) for method in PLUGINS],
)
