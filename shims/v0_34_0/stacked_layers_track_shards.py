"""Stacked layers note which shards were loaded, in attributes that the plugin's constructors leave out."""

from typing import Any

from ascend_compat import (
    Has,
    Shim,
    Supply,
    Wrap,
)

LINEAR = "vllm_ascend.ops.linear"


def start_tracking(result: None, layer: Any, *args: Any, **kwargs: Any) -> None:
    layer.loaded_shard_ids = {}


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.model_executor.layers.linear:StackedColumnParallelLinear")],
    actions=[
        Supply(
            f"{LINEAR}:AscendMergedColumnParallelLinear.shard_ids",
            property(lambda layer: tuple(range(len(layer.output_sizes)))),
        ),
        *(
            Wrap(f"{LINEAR}:Ascend{kind}ParallelLinear.__init__", after=start_tracking)
            for kind in ("MergedColumn", "QKV")
        ),
    ],
)
