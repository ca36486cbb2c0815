"""A merged linear layer can have rows of padding, which the plugin's cannot."""

from ascend_compat import Adapt, Has, Shim, Supply

LAYER = "vllm_ascend.ops.linear:AscendMergedColumnParallelLinear"

SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.layers.linear:MergedColumnParallelLinear.__init__", "padding_size")],
    actions=[
        Supply(f"{LAYER}.padding_size", 0),
        Adapt(f"{LAYER}.__init__", drop={"padding_size": 0}, feature="A padded projection"),
    ],
)
