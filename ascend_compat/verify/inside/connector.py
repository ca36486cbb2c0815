"""A KV connector that keeps each long prompt's first block in the worker's memory, as LMCache would."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from vllm.distributed.kv_transfer.kv_connector.v1.base import KVConnectorBase_V1, KVConnectorMetadata

BLOCK = 128
Key = tuple[int, ...]


@dataclass
class Transfers(KVConnectorMetadata):  # type: ignore[misc]
    saves: list[tuple[Key, int]] = field(default_factory=list)
    loads: list[tuple[Key, int]] = field(default_factory=list)


class BlockStore(KVConnectorBase_V1):  # type: ignore[misc]
    def __init__(self, vllm_config: Any, role: Any, kv_cache_config: Any = None) -> None:
        super().__init__(vllm_config, role, kv_cache_config)
        self.next, self.offered = Transfers(), set[Key]()  # the scheduler's
        self.stored: dict[Key, list[Any]] = {}  # the worker's

    def get_num_new_matched_tokens(self, request: Any, num_computed_tokens: int) -> tuple[int, bool]:
        return (BLOCK if not num_computed_tokens and _key(request) in self.offered else 0), False

    def update_state_after_alloc(self, request: Any, blocks: Any, num_external_tokens: int) -> None:
        if num_external_tokens:
            self.next.loads.append((_key(request), blocks.get_block_ids()[0][0]))

    def request_finished(self, request: Any, block_ids: list[int]) -> tuple[bool, None]:
        if len(request.prompt_token_ids) > BLOCK and _key(request) not in self.offered:
            self.offered.add(_key(request))
            self.next.saves.append((_key(request), block_ids[0]))  # a freed block is the last to be reused
        return False, None

    def build_connector_meta(self, scheduler_output: Any) -> Transfers:
        transfers, self.next = self.next, Transfers()
        return transfers

    def register_kv_caches(self, kv_caches: dict[str, Any]) -> None:
        self.caches = [cache for layer in kv_caches.values() for cache in layer]  # keys, then values

    def start_load_kv(self, forward_context: Any, **options: Any) -> None:
        transfers = self._get_connector_metadata()
        for key, block in transfers.saves:
            self.stored[key] = [cache[block].clone() for cache in self.caches]
        for key, block in transfers.loads:
            for cache, content in zip(self.caches, self.stored[key], strict=True):
                cache[block] = content

    def wait_for_layer_load(self, layer_name: str) -> None:
        pass

    def save_kv_layer(self, *args: Any, **options: Any) -> None:
        pass

    def wait_for_save(self) -> None:
        pass


def _key(request: Any) -> Key:
    return tuple(request.prompt_token_ids[:BLOCK])
