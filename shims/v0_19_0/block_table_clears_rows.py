"""The input batch clears a finished request's row of the block table. The plugin's table cannot."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

METHOD = "vllm_ascend.worker.block_table:MultiGroupBlockTable.clear_row"


def clear_row(self: Any, row: int) -> None:
    for table in self.block_tables:
        table.block_table.np[row, : table.num_blocks_per_row[row]] = 0
        table.num_blocks_per_row[row] = 0


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=37728,
    when=[Has("vllm.v1.worker.block_table:MultiGroupBlockTable.clear_row"), Lacks(METHOD)],
    actions=[Supply(METHOD, clear_row)],
    covers=["vllm.v1.worker.block_table.MultiGroupBlockTable.clear_row"],
)
