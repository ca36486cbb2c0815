"""Dummy runs can be asked for random inputs, to spread a profile over the experts. Only GPU workers ask."""

from ascend_compat import Adapt, Has, Shim

RUNNERS = [
    "vllm_ascend.worker.model_runner_v1:NPUModelRunner",
    "vllm_ascend._310p.model_runner_310p:NPUModelRunner310",
]

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.gpu_worker:Worker.randomize_dummy_inputs")],
    actions=[
        Adapt(f"{runner}._dummy_run", drop={"randomize_inputs": False}, feature="Random dummy inputs")
        for runner in RUNNERS
    ],
    covers=["vllm.v1.worker.gpu_model_runner.GPUModelRunner.profile_run.randomize_inputs"],
)
