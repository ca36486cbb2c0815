"""Real schedulers and workers of vLLM 0.21 to 0.26, without a model."""

import importlib

from tests.real import pair

BLOCK = 128
RECOMPUTE = "vllm_ascend.core.recompute_scheduler.RecomputeScheduler"


def attention():
    import torch
    from vllm.v1.kv_cache_interface import FullAttentionSpec

    return FullAttentionSpec(block_size=BLOCK, num_kv_heads=1, head_size=8, dtype=torch.float32)


def mamba():
    import torch
    from vllm.v1.kv_cache_interface import MambaSpec

    return MambaSpec(block_size=BLOCK, shapes=((1, 1),), dtypes=(torch.float32,), mamba_cache_mode="align")


def scheduler(name=RECOMPUTE, specs=(attention,), hash_block_size=BLOCK, mamba_cache_mode=None, **options):
    """With one request of ten tokens waiting, which wants one more."""
    config = pair.engine_config(**{"async_scheduling": False, "max_num_batched_tokens": 512, **options})
    from vllm import SamplingParams
    from vllm.v1.kv_cache_interface import KVCacheConfig, KVCacheGroupSpec
    from vllm.v1.request import Request
    from vllm.v1.structured_output import StructuredOutputManager

    config.cache_config.num_gpu_blocks = 24
    config.cache_config.mamba_cache_mode = mamba_cache_mode or "none"
    groups = [KVCacheGroupSpec([spec.__name__], spec()) for spec in specs]
    module, _, name = name.rpartition(".")
    made = getattr(importlib.import_module(module), name)(
        config,
        KVCacheConfig(num_blocks=24, kv_cache_tensors=[], kv_cache_groups=groups),
        StructuredOutputManager(config),
        block_size=BLOCK,
        hash_block_size=hash_block_size,
    )
    made.add_request(Request("a", [65] * 10, SamplingParams(max_tokens=1), None, client_index=3))
    return made


def finish(made):
    """Runs the request to its end, and returns what its client is sent."""
    from vllm.v1.outputs import ModelRunnerOutput

    sampled = ModelRunnerOutput(req_ids=["a"], req_id_to_index={"a": 0}, sampled_token_ids=[[66]])
    (output,) = made.update_from_output(made.schedule(), sampled)[3].outputs
    return output


HYBRID = {"specs": (attention, mamba), "mamba_cache_mode": "align"}
DEFAULT = "vllm.v1.core.sched.scheduler.Scheduler"


def connector(role):
    from vllm.config import KVTransferConfig

    module = "ascend_compat.verify.inside.connector"
    return KVTransferConfig(kv_connector="BlockStore", kv_connector_module_path=module, kv_role=role)


def request(name, length, tokens=1):
    from vllm import SamplingParams
    from vllm.v1.request import Request

    return Request(name, [65] * length, SamplingParams(max_tokens=tokens), None)


def window():
    import torch
    from vllm.v1.kv_cache_interface import SlidingWindowSpec

    return SlidingWindowSpec(
        block_size=128, num_kv_heads=1, head_size=8, dtype=torch.float32, sliding_window=16
    )


def assert_a_windows_blocks_are_kept_while_a_step_that_reads_them_is_in_flight():
    made = scheduler(DEFAULT, [window], max_num_batched_tokens=200, enable_prefix_caching=False)
    made.add_request(request("long", 500))
    made.schedule()
    (before,) = made.kv_cache_manager.get_block_ids("long")
    made.schedule()  # with no output of the first step yet
    (after,) = made.kv_cache_manager.get_block_ids("long")
    assert after[: len(before)] == before, "a block that a step in flight reads was freed"
