"""BlockPool.free_blocks lost `prepend`: it now puts the blocks without a hash first by itself."""

from ascend_compat import Adapt, Has, Lacks, Shim

SHIM = Shim(
    since="0.24.0",
    plugins_from="0.23.0",
    adapted_in="0.24.0rc1",
    upstream_pr=42656,
    when=[
        Has("vllm.v1.core.block_pool:BlockPool.free_blocks", "prepend_n("),
        Lacks("vllm.v1.core.block_pool:BlockPool.free_blocks", "prepend: bool"),
    ],
    actions=[
        Adapt(
            "vllm.v1.core.block_pool:BlockPool.free_blocks",
            order=["ordered_blocks", "prepend"],
            drop={"prepend": False},
        )
    ],
)
