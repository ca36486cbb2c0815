"""Graph capture passes _dummy_run the number of active LoRAs, and keys its graphs by that number.

The plugin's runner would capture its graphs with no LoRA active, and look them up without the number.
"""

from ascend_compat import Adapt, Has, Lacks, Shim

PLUGINS = "vllm_ascend.worker.model_runner_v1:NPUModelRunner._dummy_run"
FEATURE = "LoRA in graph mode"

SHIM = Shim(
    since="0.16.0",
    until="0.34.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.15.0rc1",
    upstream_pr=32005,
    when=[
        Has("vllm.v1.worker.gpu_model_runner:GPUModelRunner._dummy_run", "num_active_loras"),
        Lacks(PLUGINS, "num_active_loras"),
    ],
    actions=[Adapt(PLUGINS, drop={"num_active_loras": 0}, feature=FEATURE)],
    broken=[FEATURE],
)
