"""Plugins 0.27.1rc1 and 0.28.0rc1 on their next vLLM. Their other branches are for a later one still."""

from functools import partial
from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import harness, pair
from tests.real.shims import engine_parts

on_28 = partial(harness.proves, plugin="0.27.1rc1", vllm="0.28.0")
on_29 = partial(harness.proves, plugin="0.28.0rc1", vllm="0.29.0")


@on_28("pcp-ops-ahead", fails_with="vllm.v1.attention.ops.pcp")
def test_attention_imports_the_context_parallel_helper():
    with pair.one_rank():
        from vllm_ascend.attention.attention_v1 import _gather_prefill_cache_inputs

    assert _gather_prefill_cache_inputs.__module__ == "vllm.model_executor.layers.attention.pcp"


@on_28("gumbel-caches-logits", fails_with="DID NOT RAISE")
def test_speculation_on_the_v2_runner_is_refused():
    config = pair.engine_config()
    config._validate_v2_model_runner()
    from vllm.config import SpeculativeConfig

    config.speculative_config = object.__new__(SpeculativeConfig)
    config._get_v2_model_runner_unsupported_features = list
    with pytest.raises(UnsupportedError, match="Speculative decoding"):
        config._validate_v2_model_runner()


@on_28("kimi-draft-mapper-ahead", fails_with="confidence_head")
def test_kimis_draft_skips_the_weights_that_only_training_uses():
    import torch

    with pair.one_rank():
        from vllm_ascend.models.kimi_k3_dspark import AscendK3DSparkForCausalLM

    draft = object.__new__(AscendK3DSparkForCausalLM)
    torch.nn.Module.__init__(draft)
    draft.model, draft.rotation_path = torch.nn.Module(), None
    assert draft.load_weights([("confidence_head.weight", torch.ones(1))]) == set()


@on_28("offload-worker-owns-region", fails_with="_mmap_region")
def test_the_offloading_worker_shuts_down():
    with pair.one_rank():
        from vllm_ascend.distributed.kv_transfer.kv_pool.kv_offload.native.cpu_npu import NPUOffloadingWorker

    worker, stopped = object.__new__(NPUOffloadingWorker), []
    worker._store_handler = worker._load_handler = SimpleNamespace(shutdown=lambda: stopped.append(True))
    worker.shutdown()
    assert stopped == [True, True]


@on_29("v2-dummy-state-slots-ahead", fails_with="DID NOT RAISE")
def test_the_v2_runner_is_refused():
    engine_parts.assert_v2_is_refused()


@on_29("kimi-mla-wrapper-ahead", fails_with="kimi_k3.amd.mla")
def test_the_plugins_kimi_layer_extends_the_common_wrapper():
    with pair.one_rank():
        from vllm.model_executor.layers.mla import MultiHeadLatentAttentionWrapper
        from vllm_ascend.ops.kimi_mla import AscendKimiK3MultiHeadLatentAttention

    assert MultiHeadLatentAttentionWrapper in AscendKimiK3MultiHeadLatentAttention.__bases__


@on_29("replayssm-trackers-ahead", fails_with="share_replayssm_ring_trackers")
def test_kv_caches_are_bound():
    with pair.one_rank():
        from vllm.v1.worker.utils import bind_kv_cache

    layer, caches = SimpleNamespace(), []
    bind_kv_cache({"layers.0.attn": "cache"}, {"layers.0.attn": layer}, caches)
    assert (layer.kv_cache, caches) == ("cache", ["cache"])


@on_29("offload-chunks-ahead", fails_with="num_chunks")
def test_the_offloading_worker_is_sized_in_blocks():
    with pair.one_rank():
        from vllm_ascend.distributed.kv_transfer.kv_pool.kv_offload.native import npu

    spec = object.__new__(npu.NPUOffloadingSpec)
    spec.num_blocks, spec.blocks_per_chunk = 7, 1
    npu.NPUOffloadingWorker = dict
    assert 7 in spec.create_worker(None).values()


@on_29("xdrope-merge-ahead", fails_with="mrope_num_dims")
def test_xdrope_is_refused_and_mrope_has_three_dimensions():
    config = pair.engine_config()
    from vllm.v1.worker.gpu_model_runner import GPUModelRunner

    assert config.model_config.mrope_num_dims == 3
    config.model_config.hf_config.xdrope_section = [1, 1, 1, 1]
    with pytest.raises(UnsupportedError, match="XD-RoPE"):
        GPUModelRunner(config, "cpu")


@on_29("block-state-resolver-ahead", fails_with="req_ids")
def test_a_connector_gets_the_blocks_of_the_requests_named():
    from vllm.v1.core.sched.output import KVConnectorBlockState

    blocks = {"a": ([1, 2],), "b": ([3],)}
    state = KVConnectorBlockState(req_ids={"a"}, resolve_block_ids=blocks.get, boundary_state_offloads={})
    assert state.block_ids == {"a": ([1, 2],)}


@on_29("storage-block-size-ahead", fails_with="storage_block_size")
def test_an_mla_spec_stores_blocks_at_their_own_size():
    import torch

    pair.engine_config()
    from vllm.v1.kv_cache_interface import MLAAttentionSpec
    from vllm_ascend.core.kv_cache_interface import get_storage_block_size

    assert get_storage_block_size(MLAAttentionSpec(128, num_kv_heads=1, head_size=8, dtype=torch.half)) == 128
