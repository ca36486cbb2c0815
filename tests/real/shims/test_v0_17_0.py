"""Plugins 0.15.0rc1 and 0.16.0rc1 on vLLM 0.16 and 0.17, apart from MoE."""

import functools

import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts
from tests.real.shims.engine_parts import assert_v2_is_refused

on_0_16 = functools.partial(proves, plugin="0.15.0rc1", vllm="0.16.0")
on_0_17 = functools.partial(proves, plugin="0.15.0rc1", vllm="0.17.0")
next_pair = functools.partial(proves, plugin="0.16.0rc1", vllm="0.17.0")


def vision_layer(index):
    from vllm.model_executor.layers.attention import MMEncoderAttention

    return MMEncoderAttention(num_heads=1, head_size=64, prefix=f"visual.blocks.{index}.attn")


@on_0_16("vision-lengths-per-layer", fails_with="assert False")
def test_a_full_attention_layer_does_not_inherit_the_first_layers_windows():
    import torch

    states = torch.rand(1, 4, 1, 64)
    with pair.one_rank():
        vision_layer(0)(states, states, states, cu_seqlens=torch.tensor([0, 2, 4]))
        whole = vision_layer(7)(states, states, states, cu_seqlens=torch.tensor([0, 4]))
    heads = states.transpose(1, 2)
    attended = torch.nn.functional.scaled_dot_product_attention(heads, heads, heads)
    assert torch.allclose(whole, attended.transpose(1, 2), atol=1e-5)


@on_0_17("encoder-attention-sequence-lengths", fails_with="sequence_lengths")
def test_vision_attention_takes_what_qwen_sends():
    import torch

    states = torch.rand(1, 1, 1, 64)
    with pair.one_rank():
        assert torch.allclose(vision_layer(0)(states, states, states, sequence_lengths=None), states)


@on_0_16("workers-reset-encoder-cache", fails_with="reset_encoder_cache")
def test_the_executor_empties_the_workers_encoder_cache():
    worker = pair.worker()
    worker.model_runner.encoder_cache["image"] = "stale"
    worker.test_engine.llm_engine.reset_encoder_cache()
    assert not worker.model_runner.encoder_cache


@on_0_16("medusa-keeps-spec-config", fails_with="spec_config")
def test_medusa_has_its_speculative_config(tmp_path):
    config = pair.engine_config(speculative_config=parts.eagle(tmp_path))
    from vllm_ascend.spec_decode.medusa_proposer import MedusaProposer

    assert MedusaProposer(config, "cpu", None).spec_config is config.speculative_config


@on_0_16("connector-hit-counter-inlined", fails_with="_update_connector_prefix_cache_stats")
def test_the_recompute_scheduler_counts_a_connectors_hits():
    scheduler = parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler")
    from vllm.v1.metrics.stats import PrefixCacheStats

    stats = scheduler.connector_prefix_cache_stats = PrefixCacheStats()
    scheduler.add_request(parts.request(tokens=10))
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}
    assert (stats.requests, stats.queries, stats.hits) == (1, 10, 0)


@on_0_16("block-hasher-renamed", fails_with="pickle|local object")
def test_a_request_without_its_hasher_can_be_sent():
    import pickle

    request = parts.request(block_hasher=lambda _: [])
    request.get_hash_new_full_blocks = None  # as the CPU offload connector does
    assert pickle.loads(pickle.dumps(request)).num_tokens == 10


@on_0_17("backend-choice-gets-num-heads", fails_with="num_heads")
def test_the_selector_finds_the_plugins_back_end():
    import torch

    with pair.one_rank():
        from vllm.v1.attention.selector import get_attn_backend

        backend = get_attn_backend(576, torch.float32, "auto", 128, use_mla=True, num_heads=4)
    assert backend.__name__ == "AscendMLABackend"


@on_0_17("dispatch-takes-mode-sets", fails_with="disable_full")
def test_disable_full_falls_back_to_a_piecewise_graph():
    config = pair.engine_config()
    from vllm.config import CUDAGraphMode
    from vllm.v1.cudagraph_dispatcher import CudagraphDispatcher

    dispatcher = CudagraphDispatcher(config)
    config.compilation_config.cudagraph_capture_sizes = [2]
    config.compilation_config.max_cudagraph_capture_size = 2
    dispatcher.initialize_cudagraph_keys(CUDAGraphMode.FULL_AND_PIECEWISE, 1)
    modes = [dispatcher.dispatch(2, uniform_decode=True, disable_full=off)[0] for off in (False, True)]
    assert modes == [CUDAGraphMode.FULL, CUDAGraphMode.PIECEWISE]


@next_pair("graph-batch-sizes-deleted", fails_with="cudagraph_batch_sizes")
def test_the_runner_lists_its_graph_sizes():
    runner = pair.worker().model_runner
    runner.compilation_config.cudagraph_capture_sizes = [4, 1, 2]
    assert runner.cudagraph_batch_sizes == [1, 2, 4]


@on_0_17("warm-up-returns-time", fails_with="None")
def test_the_executor_learns_the_compilation_time():
    assert pair.worker().vllm_config.compilation_config.compilation_time == 0.0


@on_0_17("profile-takes-prefix", fails_with="positional arguments")
def test_a_request_to_profile_reaches_the_plugins_worker():
    from ascend_compat import UnsupportedError

    engine = pair.llm()
    with pytest.raises(RuntimeError, match="Profiler is not enabled"):
        engine.start_profile()
    with pytest.raises(UnsupportedError, match="Naming a trace"):
        engine.start_profile("mine")


@next_pair("drafter-builders-per-group", fails_with="attn_metadata_builder")
def test_eagle_drafts_two_tokens_and_changes_no_output(tmp_path):
    assert parts.generate(pair.llm(speculative_config=parts.eagle(tmp_path))) == parts.expected()


@on_0_17("bc-linter-deleted", fails_with="_bc_linter")
def test_the_recompute_schedulers_output_is_still_a_dataclass():
    from vllm.v1.core.sched.output import SchedulerOutput
    from vllm_ascend.core.recompute_scheduler import RecomputeSchedulerOutput

    assert issubclass(RecomputeSchedulerOutput, SchedulerOutput)
    assert "recomputed_reqs" in RecomputeSchedulerOutput.__dataclass_fields__


@next_pair("encoder-input-limit-deleted", fails_with="_num_encoder_max_input_tokens")
def test_a_text_model_reserves_no_encoder_tokens():
    scheduler = parts.scheduler("vllm_ascend.core.recompute_scheduler:RecomputeScheduler")
    assert scheduler._num_encoder_max_input_tokens == 0


@on_0_17("v2-eagle-became-package", fails_with="prepare_eagle_decode")
def test_the_plugins_patch_lands_on_the_moved_speculator():
    with pair.one_rank():
        from vllm.v1.worker.gpu.spec_decode.eagle.speculator import EagleSpeculator

    assert EagleSpeculator.propose.__module__.startswith("vllm_ascend.")


@next_pair("v2-model-state-split-out", fails_with="DID NOT RAISE")
@proves("v2-graph-dispatch-rewritten", plugin="0.17.0rc1", vllm="0.18.0", fails_with="DID NOT RAISE")
@proves("v2-captures-pipeline-stages", plugin="0.18.0", vllm="0.19.1", fails_with="DID NOT RAISE")
@proves("v2-batch-bounds-lengths", plugin="0.19.1rc1", vllm="0.20.2", fails_with="DID NOT RAISE")
def test_model_runner_v2_is_refused():
    assert_v2_is_refused()
