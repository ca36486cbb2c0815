"""The plugin looks for the context-parallel helpers where they move a release later."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.28.0",
    until="0.29.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.28.0rc1",
    when=[
        Has("vllm.v1.worker.gpu_model_runner:count_nans_per_row"),
        Has("vllm.model_executor.layers.attention.pcp"),
    ],
    actions=[Moved("vllm.v1.attention.ops.pcp", to="vllm.model_executor.layers.attention.pcp")],
)
