"""The KV cache can be released while the weights stay on the card, as /release_kv_cache_memory does.

The plugin's worker has no method for that, and its allocator does not know which memory is released: it would
release or map the same memory twice. vLLM also allows a sleep now while only the weights are awake.
"""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Lacks, Shim, Supply, Wrap

WORKER = "vllm_ascend.worker.worker:NPUWorker"
ALLOCATOR = "vllm_ascend.device_allocator.camem:CaMemAllocator"


def with_only(allocator: Any, tags: set[str], sleep: Callable[[], None]) -> None:
    """Run `sleep` on the memory with these tags. The allocator passes over what is tagged as persistent."""
    others = [(data, data.tag) for data in allocator.pointer_to_data.values() if data.tag not in tags]
    for data, _ in others:
        data.tag = allocator.sleep_persistent_tag
    try:
        sleep()
    finally:
        for data, tag in others:
            data.tag = tag


def release_what_is_mapped(sleep: Any, allocator: Any, *args: Any, **kwargs: Any) -> None:
    tags = {data.tag for data in allocator.pointer_to_data.values()} - allocator.released_tags
    with_only(allocator, tags, lambda: sleep(allocator, *args, **kwargs))
    allocator.released_tags |= tags


def map_what_is_released(wake_up: Any, allocator: Any, tags: list[str] | None = None) -> None:
    waking = allocator.released_tags if tags is None else allocator.released_tags & set(tags)
    wake_up(allocator, sorted(waking))
    allocator.released_tags -= waking


def discard(worker: Any, tags: tuple[str, ...]) -> None:
    from vllm_ascend.device_allocator.camem import CaMemAllocator

    if worker.model_config.enable_sleep_mode:  # otherwise no memory is in a pool, and vLLM releases none
        allocator = CaMemAllocator.get_instance()
        with_only(allocator, set(tags), lambda: allocator.sleep(offload_tags=()))
    worker.only_discarded = True


def note_sleep(result: None, worker: Any, *args: Any, **kwargs: Any) -> None:
    worker.only_discarded = False


def wake(wake_up: Any, worker: Any, tags: list[str] | None = None) -> None:
    """The plugin's method refuses weights in NZ format and rebuilds groups. Neither concerns the KV cache."""
    from vllm_ascend.device_allocator.camem import CaMemAllocator

    if not worker.only_discarded:
        wake_up(worker, tags)
    elif worker.model_config.enable_sleep_mode:
        CaMemAllocator.get_instance().wake_up(tags)


SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.executor.abstract:Executor.discard"), Lacks(f"{WORKER}.discard")],
    actions=[
        Supply(f"{ALLOCATOR}.released_tags", frozenset()),
        Wrap(f"{ALLOCATOR}.sleep", around=release_what_is_mapped),
        Wrap(f"{ALLOCATOR}.wake_up", around=map_what_is_released),
        Supply(f"{WORKER}.only_discarded", False),
        Supply(f"{WORKER}.discard", discard),
        Wrap(f"{WORKER}.sleep", after=note_sleep),
        Wrap(f"{WORKER}.wake_up", around=wake),
    ],
    covers=["vllm.v1.worker.gpu_worker.Worker.discard"],
)
