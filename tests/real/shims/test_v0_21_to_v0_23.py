"""Plugins 0.20.2rc1, 0.21.0rc1 and 0.22.1rc1, each on the next vLLM."""

import os
from functools import partial
from types import SimpleNamespace

import pytest

from tests.real import harness, pair
from tests.real.shims import engine_parts

on_0_21 = partial(harness.proves, plugin="0.20.2rc1", vllm="0.21.0")
on_0_22 = partial(harness.proves, plugin="0.21.0rc1", vllm="0.22.1")
on_0_23 = partial(harness.proves, plugin="0.22.1rc1", vllm="0.23.0")


@on_0_21("v2-sampler-logprob-ids", fails_with="rejection_sampler_utils")
@on_0_22("v2-penalties-lost-draft-count", fails_with="DID NOT RAISE")
@on_0_23("v2-postprocess-renamed", fails_with="DID NOT RAISE")
def test_the_workers_patches_load_and_the_v2_runner_is_refused():
    pair.engine_config()
    import vllm_ascend.patch.worker  # noqa: F401

    engine_parts.assert_v2_is_refused()


@on_0_21("expert-map-manager-not-yet", fails_with="expert_map_manager")
def test_the_plugins_moe_layer_holds_its_experts():
    with pair.one_rank(pair.engine_config("moe")):
        from vllm.model_executor.layers.fused_moe import FusedMoE

        layer = FusedMoE(num_experts=4, top_k=2, hidden_size=8, intermediate_size=16, prefix="layers.0.mlp")
    assert type(layer).__name__ == "AscendFusedMoE"
    assert layer.w13_weight.shape == (4, 32, 8)


@on_0_21("deepseek-v4-package-not-yet", fails_with="No module named 'vllm.models")
def test_the_compressor_patch_reaches_vllms_module():
    pair.engine_config()
    import vllm_ascend.patch.worker  # noqa: F401
    from vllm.model_executor.layers import deepseek_compressor

    assert deepseek_compressor.CompressorStateCache.__name__ == "AscendCompressorStateCache"


@on_0_21("split-ba-not-yet", fails_with="no attribute 'split_ba'")
def test_b_comes_before_a():
    import torch
    from vllm.model_executor.layers.mamba.gdn_linear_attn import GatedDeltaNetAttention

    b, a = GatedDeltaNetAttention.split_ba(None, torch.tensor([[1, 2, 3, 4]]))
    assert (b.tolist(), a.tolist()) == ([[1, 2]], [[3, 4]])


@on_0_21("routed-experts-by-request", fails_with="_get_routed_experts")
def test_requests_finish_without_routed_experts_and_asking_for_them_is_refused():
    from ascend_compat import UnsupportedError

    made = engine_parts.scheduler()
    output = engine_parts.finish(made)
    assert output.finished and output.routed_experts is None

    from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

    made.vllm_config.model_config.enable_return_routed_experts = True
    with pytest.raises(UnsupportedError, match="--enable-return-routed-experts"):
        NPUModelRunner(made.vllm_config, "cpu")


@on_0_22("nixl-abort-timeout-deleted", fails_with="VLLM_NIXL_ABORT_REQUEST_TIMEOUT")
def test_the_abort_timeout_still_comes_from_its_variable():
    os.environ["VLLM_NIXL_ABORT_REQUEST_TIMEOUT"] = "7"
    from vllm import envs

    assert envs.VLLM_NIXL_ABORT_REQUEST_TIMEOUT == 7


@harness.proves("drop-eagle-block-not-yet", plugin="0.22.1rc1", vllm="0.22.1", fails_with="drop_eagle_block")
def test_a_hybrid_cache_looks_for_hits_by_group():
    made = engine_parts.scheduler(
        specs=(engine_parts.attention, engine_parts.mamba), mamba_cache_mode="align"
    )
    blocks, length = made.kv_cache_manager.coordinator.find_longest_cache_hit_per_group([b"unseen"], 200)
    assert (length, any(blocks)) == (0, False)


@on_0_23("bailing-layer-idx", fails_with="no attribute 'layer_id'")
def test_bailing_knows_its_layer_by_the_old_name():
    from vllm.model_executor.layers.mamba.linear.bailing_linear_attn import BailingMoELinearAttention

    layer = object.__new__(BailingMoELinearAttention)
    layer.layer_idx = 5
    assert layer.layer_id == 5


@on_0_23("encoder-graph-buffers-merged", fails_with="replay_buffers")
def test_encoder_graphs_are_refused():
    from vllm_ascend.worker.encoder_acl_graph import EncoderAclGraphManager

    from ascend_compat import UnsupportedError

    with pytest.raises(UnsupportedError, match="cudagraph_mm_encoder"):
        EncoderAclGraphManager._run_budget_graph(SimpleNamespace(), {}, 64)  # as vLLM calls it
