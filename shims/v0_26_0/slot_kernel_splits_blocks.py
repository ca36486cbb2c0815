"""The slot-mapping kernel is told how a block of the cache splits into the blocks that the table lists."""

from typing import Any

from ascend_compat import (
    Has,
    Shim,
    Wrap,
)

KERNEL = "vllm.v1.worker.block_table:_compute_slot_mapping_kernel"
TABLE = "vllm_ascend.worker.block_table"


class Unsplit:
    """The split matters only under context parallelism, for which the plugin has code of its own."""

    def __getitem__(self, grid: Any) -> Any:
        from vllm.v1.worker.block_table import _compute_slot_mapping_kernel as kernel

        def launch(*args: Any, **constants: Any) -> None:
            block_size = args[6]
            kernel[grid](*args, KV_CACHE_BLOCK_SIZE=block_size, BLOCKS_PER_KV_BLOCK=1, **constants)

        return launch


SHIM = Shim(
    since="0.26.0",
    until="0.29.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    when=[Has(KERNEL, "BLOCKS_PER_KV_BLOCK")],
    actions=[
        Wrap(
            f"{TABLE}:BlockTable.compute_slot_mapping",
            swapping={f"{TABLE}:_compute_slot_mapping_kernel": Unsplit()},
        )
    ],
    upstream_pr=40996,
    covers=[KERNEL],
)
