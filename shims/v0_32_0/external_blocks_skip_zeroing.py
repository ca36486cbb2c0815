"""Blocks that a connector is about to fill are now spared from zeroing as they are allocated.

The plugin's scheduling loops spare them afterwards, through a set that vLLM no longer keeps. Zeroing them
would race with the transfer.
"""

from typing import Any

from ascend_compat import Has, Shim, Supply, Wrap

SCHEDULER = "vllm.v1.core.sched.scheduler:Scheduler"
TAIL_MANAGER = "vllm_ascend.models.glm5next.kv_cache:KpoolTailManager"


def spared(scheduler: Any) -> Any:
    return vars(scheduler).setdefault("_spared_block_ids", set())


def without_spared(block_ids: list[int] | None, scheduler: Any) -> list[int] | None:
    if not block_ids or not spared(scheduler):
        return block_ids
    skip = vars(scheduler).pop("_spared_block_ids")
    return [block_id for block_id in block_ids if block_id not in skip] or None


def blocks_in_range(self: Any, request_id: str, start_token: int, end_token: int) -> list[int]:
    return [
        block.block_id
        for group in self.coordinator.single_type_managers
        if group.records_new_block_ids
        for block in group.req_to_blocks[request_id][
            start_token // group.block_size : -(-end_token // group.block_size)
        ]
    ]


def allocate_tail(allocate: Any, manager: Any, *args: Any, record_for_zeroing: bool = True) -> None:
    recorded = len(manager.new_block_ids)
    allocate(manager, *args)
    if not record_for_zeroing:
        del manager.new_block_ids[recorded:]


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has(
            "vllm.v1.core.kv_cache_coordinator:KVCacheCoordinator.allocate_new_computed_blocks",
            "skip_zeroing_group_ids",
        )
    ],
    actions=[
        Supply(f"{SCHEDULER}._skip_zero_block_ids", property(spared)),
        Wrap(f"{SCHEDULER}._get_new_block_ids_to_zero", after=without_spared),
        Supply(
            "vllm.v1.core.kv_cache_manager:KVCacheManager.get_zeroing_block_ids_in_range", blocks_in_range
        ),
        Wrap(f"{TAIL_MANAGER}.allocate_external_computed_blocks", around=allocate_tail),
    ],
)
