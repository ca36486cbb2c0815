"""Block tables no longer split blocks for a kernel; an attention group does, when it builds metadata.

The plugin builds metadata without the group, so it can run only where no block needs splitting.
"""

from typing import Any

from ascend_compat import (
    Adapt,
    Lacks,
    Refuse,
    Renamed,
    Shim,
)

TABLES = "vllm.v1.worker.gpu.block_table:BlockTables"
ORDER = [
    "block_sizes",
    "max_num_reqs",
    "max_num_batched_tokens",
    "max_num_blocks_per_group",
    "device",
    "kernel_block_sizes",
    "cp_size",
    "cp_rank",
    "cp_interleave",
]


def splits(
    tables: Any, block_sizes: list[int], *args: Any, kernel_block_sizes: Any = None, **kwargs: Any
) -> bool:
    return kernel_block_sizes not in (None, block_sizes)


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Lacks("vllm.v1.worker.gpu_model_runner"), Lacks(f"{TABLES}.__init__", "kernel_block_sizes")],
    actions=[
        Adapt(f"{TABLES}.__init__", order=ORDER, drop={"kernel_block_sizes": lambda sizes: True}),
        Renamed(f"{TABLES}.kernel_block_sizes_tensor", to="block_sizes_tensor"),
        Refuse(
            "vllm_ascend.worker.v2.block_table:AscendBlockTables.__init__",
            "A block size above the attention kernel's",
            only_if=splits,
        ),
    ],
    broken=["hybrid"],
)
