"""The input batch clears a finished request's row of the block table. The plugin's table cannot.

The row stays as it is until the next request takes it, so the card gets the native pair's table.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply

METHOD = "vllm_ascend.worker.block_table:MultiGroupBlockTable.clear_row"


def keep_row(self: Any, row: int) -> None:
    pass


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.19.1rc1",
    upstream_pr=37728,
    when=[Has("vllm.v1.worker.block_table:MultiGroupBlockTable.clear_row"), Lacks(METHOD)],
    actions=[Supply(METHOD, keep_row)],
    covers=["vllm.v1.worker.block_table.MultiGroupBlockTable.clear_row"],
)
