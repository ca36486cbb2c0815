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


def assert_v2_is_refused():
    import os

    import pytest

    from ascend_compat import UnsupportedError

    os.environ["VLLM_USE_V2_MODEL_RUNNER"] = "1"
    with pytest.raises(UnsupportedError, match="Unset VLLM_USE_V2_MODEL_RUNNER"), pair.one_rank():
        pass
