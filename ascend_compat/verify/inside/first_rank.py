"""An executor that runs only rank 0, whose peers are simulated.

vLLM imports this module in its front end and in its engine, forked or spawned, before either looks for a
peer. So importing it is what stops them from waiting. The parallel sizes stay as the user gave them.
"""

from __future__ import annotations

from typing import Any

import torch.distributed as dist
from torch_npu import peers
from vllm.config import ParallelConfig
from vllm.distributed.device_communicators.shm_broadcast import MessageQueue
from vllm.distributed.parallel_state import GroupCoordinator
from vllm.v1.engine import core, core_client
from vllm.v1.executor.abstract import UniProcExecutor


class FirstRankExecutor(UniProcExecutor):  # type: ignore[misc]
    """vLLM's executor for one worker makes it rank 0 of a world of the configured size."""


class _FirstReplicaClient(core_client.AsyncMPClient):  # type: ignore[misc]
    """Starts only the first replica and no coordinator, as vLLM does for a script that is one replica."""

    def __init__(self, vllm_config: Any, *args: Any, **kwargs: Any) -> None:
        vllm_config.parallel_config.data_parallel_size_local = 1
        vllm_config.parallel_config.data_parallel_rank_local = 0
        super().__init__(vllm_config, *args, **kwargs)


def _group_of_replicas(config: Any, return_store: bool = False) -> Any:
    group = peers.group(config.data_parallel_size)
    return (group, dist.HashStore()) if return_store else group


def _sum_on_the_host(coordinator: Any, tensor: Any) -> Any:
    """vLLM 0.35 builds this sum from sends and receives, which a simulated peer cannot answer."""
    dist.all_reduce(tensor, group=coordinator.cpu_group)
    return tensor


_any_replica_is_busy = core.DPEngineCoreProc._has_global_unfinished_reqs


def _this_replica_is_busy(engine: Any, busy: bool) -> bool:
    """vLLM asks the replicas only now and then, and until then runs empty steps that race with requests."""
    return _any_replica_is_busy(engine, busy) and busy


peers.simulate()
MessageQueue.create_from_process_group = lambda *args, **kwargs: None  # a group then uses its collectives
GroupCoordinator.cpu_all_reduce_ = _sum_on_the_host
ParallelConfig.stateless_init_dp_group = _group_of_replicas
core.DPEngineCoreProc._has_global_unfinished_reqs = _this_replica_is_busy
core_client.DPLBAsyncMPClient = _FirstReplicaClient
