"""A graph manager is told each length of a decode query, and whether LoRA is on follows from the batch."""

from typing import Any

from ascend_compat import (
    Adapt,
    Has,
    Shim,
    Wrap,
)

MANAGER = "vllm.v1.worker.gpu.cudagraph_utils:ModelCudaGraphManager"


def with_each_length(
    init: Any, manager: Any, config: Any, device: Any, mode: Any, length: int, **kwargs: Any
) -> None:
    init(manager, config, device, mode, config.get_decode_cudagraph_query_lens(length), **kwargs)


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{MANAGER}.__init__", "decode_query_lens")],
    actions=[
        Wrap(f"{MANAGER}.__init__", around=with_each_length),
        Adapt(f"{MANAGER}.capture", drop={"has_lora": lambda on: True}),
    ],
)
