"""Makes the executor of one rank answer the engine as the processes of all ranks would."""

from __future__ import annotations

import copy
from itertools import product
from typing import Any

from ascend_compat.verify.inside.first_rank import FirstRankExecutor


class Executor(FirstRankExecutor):
    def __init__(self, vllm_config: Any) -> None:
        """The engine lowers the block size in its own config, which no worker in another process sees."""
        own = copy.copy(vllm_config)
        own.cache_config = copy.copy(vllm_config.cache_config)
        super().__init__(own)

    def initialize_from_config(self, kv_cache_configs: Any) -> Any:
        """A worker in a process of its own changes only its copy of the cache's layout."""
        return super().initialize_from_config(copy.deepcopy(kv_cache_configs))

    def get_kv_connector_handshake_metadata(self) -> list[Any]:
        """Each peer offers a KV connector what the first rank does. A key holds the ranks of a worker."""
        (own,) = super().get_kv_connector_handshake_metadata()
        if not own:
            return [own]
        ((key, metadata),) = own.items()
        parallel = self.parallel_config
        contexts, tensors = (
            range(parallel.prefill_context_parallel_size),
            range(parallel.tensor_parallel_size),
        )
        if isinstance(key, int):
            return [{rank: metadata} for rank in tensors]
        keys = product([0], tensors) if len(key) == 2 else product([0], contexts, tensors)
        return [{each: metadata} for each in keys]
