"""Plugin 0.30.0rc2 on vLLM 0.31.0."""

from functools import partial
from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import harness, pair
from tests.real.shims import engine_parts

proves = partial(harness.proves, plugin="0.30.0rc2", vllm="0.31.0")


@proves("decode-graph-eligible", fails_with="DID NOT RAISE")
def test_the_v2_runner_is_refused():
    engine_parts.assert_v2_is_refused()


@proves("step3p5-gate-linear", fails_with="FP32ReplicatedLinear")
def test_the_step3p5_router_computes_in_float32():
    import torch

    with pair.one_rank():
        from vllm_ascend.patch.worker.patch_step3p5 import FP32ReplicatedLinear

        gate = FP32ReplicatedLinear(
            4, 2, bias=False, quant_config=None, params_dtype=torch.float32, prefix="g"
        )
        gate.weight.data.fill_(1 + 2**-12)
        assert gate(torch.ones(1, 4, dtype=torch.bfloat16))[0].tolist() == [[4 + 2**-10] * 2]


@proves("gate-linear-options", fails_with="return_bias")
def test_a_router_can_return_its_logits_alone():
    import torch

    with pair.one_rank():
        from vllm.model_executor.layers.fused_moe.router.gate_linear import GateLinear

        x = torch.randn(2, 4)
        gate = GateLinear(4, 3, bias=True, return_bias=False, prefix="gate")
        gate.weight.data.normal_()
        gate.bias.data.normal_()
        torch.testing.assert_close(gate(x), x @ gate.weight.T + gate.bias)
        assert GateLinear(4, 3, quant_config=None, params_dtype=torch.half).weight.dtype == torch.float32


@proves("dcp-seq-lens-unconditional", fails_with="maybe_prepare_dcp_local_seq_lens")
def test_local_lengths_are_worked_out_only_under_context_parallelism():
    import torch
    from vllm.v1.worker.gpu.cp_utils import maybe_prepare_dcp_local_seq_lens as prepare

    buffer, lengths = torch.zeros(2, dtype=torch.int32), torch.tensor([5, 8], dtype=torch.int32)
    assert prepare(buffer, lengths, 2, 1, 0, 1) is None
    assert prepare(buffer, lengths, 2, 2, 0, 1, num_reqs_padded=2).tolist() == [3, 4]


@proves("lora-full-linear", fails_with="abstract")
def test_a_lora_head_replaces_the_scores_of_its_own_rows():
    import torch

    with pair.one_rank():
        from vllm_ascend.lora.punica_npu import PunicaWrapperNPU

        wrapper = PunicaWrapperNPU(8, 4, "cpu")
    wrapper._sampler_indices[:3] = torch.tensor([1, -1, 0])
    wrapper.indices_len[1] = 3
    x, y, heads, biases = torch.randn(3, 4), torch.zeros(3, 2), torch.randn(2, 1, 2, 4), torch.randn(2, 2)
    wrapper.apply_lora_full_linear(y, x, heads, biases, torch.tensor([False, True]))
    torch.testing.assert_close(y[0], heads[1, 0] @ x[0] + biases[1])
    assert not y[1:].any()


@proves("waiting-queues-reorganised", fails_with="skipped_waiting|_select_waiting_queue")
def test_the_recompute_scheduler_holds_a_request_back_until_its_grammar_is_ready():
    scheduler = engine_parts.scheduler()
    from vllm.v1.request import RequestStatus

    request = scheduler.requests["a"]
    request.status = RequestStatus.WAITING_FOR_STRUCTURED_OUTPUT_GRAMMAR
    assert not scheduler.schedule().num_scheduled_tokens
    assert (scheduler.get_request_counts(), scheduler.deferred_waiting) == ((0, 1), {request})
    request.structured_output_request = SimpleNamespace(grammar=object())
    assert scheduler.schedule().num_scheduled_tokens == {"a": 10}
    assert (scheduler.get_request_counts(), scheduler.deferred_waiting) == ((1, 0), set())
    with pytest.raises(UnsupportedError, match="max-num-active-seqs"):
        engine_parts.scheduler(max_num_active_seqs=2).schedule()


@proves("kernel-block-sizes-take-spec", fails_with="takes 0 positional arguments")
def test_a_sliding_window_gets_the_back_ends_block_size():
    with pair.one_rank():
        from vllm.model_executor.layers.attention.attention import _largest_kernel_block_within
        from vllm_ascend.attention.attention_v1 import AscendAttentionBackend

        assert (
            _largest_kernel_block_within(AscendAttentionBackend, 1, 512, 16, engine_parts.attention()) == 128
        )


@proves("allocation-takes-prefill-end", fails_with="prefill_end")
def test_the_plugins_mamba_manager_counts_blocks():
    pair.engine_config()
    from vllm.v1.core.block_pool import BlockPool
    from vllm_ascend.patch.platform.patch_mamba_manager import AscendMambaManager

    manager = AscendMambaManager(
        engine_parts.mamba(),
        BlockPool(8, True, 128),
        enable_caching=True,
        kv_cache_group_id=0,
        scheduler_block_size=128,
    )
    assert manager.get_num_blocks_to_allocate("a", 10, [], 0, 0, 10, prefill_end=10) == 1


@proves("eagle-fallback-renamed", fails_with="use_deepseek_v4_fallback")
def test_the_last_layers_group_is_marked_as_the_drafts():
    from vllm.v1.core.kv_cache_utils import _annotate_eagle_groups
    from vllm.v1.kv_cache_interface import KVCacheGroupSpec

    drafting = SimpleNamespace(use_eagle=lambda: True, use_eagle_block_drop=lambda: True)
    specs = dict.fromkeys(["layers.0", "layers.1"], engine_parts.attention())
    groups = [KVCacheGroupSpec([name], spec) for name, spec in specs.items()]
    _annotate_eagle_groups(
        SimpleNamespace(speculative_config=drafting), specs, groups, use_deepseek_v4_fallback=True
    )
    assert [group.is_eagle_group for group in groups] == [False, True]


@proves("routed-experts-became-aux-output", fails_with="DID NOT RAISE")
def test_returning_routed_experts_is_refused():
    with pytest.raises(UnsupportedError, match="return-routed-experts"):
        pair.engine_config("moe", enable_return_routed_experts=True)


@proves("outlines-tracks-eos", fails_with="is_terminated")
def test_an_outlines_grammar_ends_at_the_end_of_sequence():
    pair.engine_config()
    from outlines_core import Guide, Index, Vocabulary
    from vllm.v1.structured_output.backend_outlines import OutlinesGrammar

    grammar = OutlinesGrammar(
        vocab_size=2, eos_token_id=1, guide=Guide(Index("a", Vocabulary(1, {"a": [0]})))
    )
    assert grammar.accept_tokens("request", [0])
    assert grammar.accept_tokens("request", [1])
    assert grammar.is_terminated()


@proves("routing-type-ignores-scale", fails_with="routed_scaling_factor")
def test_the_plugins_router_names_its_kind():
    with pair.one_rank():
        from vllm_ascend.ops.fused_moe.router.grouped_topk_router import AscendGroupedTopKRouter

    router = object.__new__(AscendGroupedTopKRouter)
    vars(router).update(scoring_func="sigmoid", top_k=2, renormalize=True, routed_scaling_factor=2.5)
    vars(router).update(use_grouped_topk=True, num_expert_group=2, e_score_correction_bias=[0])
    assert router.routing_method_type.name == "DeepSeekV3"


@proves("call-hf-processor-returned", fails_with="missing 2 required positional arguments")
def test_deepseek_v4_images_reach_the_transformers_processor():
    with pair.one_rank():
        from vllm_ascend.models.deepseek_v4.mm_preprocess import DeepseekV4VLMultiModalProcessor

    processor = object.__new__(DeepseekV4VLMultiModalProcessor)
    context = SimpleNamespace(call_hf_processor=lambda *sent: sent)
    processor.info = SimpleNamespace(ctx=context, get_hf_processor=lambda: "theirs")
    assert processor._call_hf_processor({"images": [1]}, {}) == ("theirs", {"images": [1]}, {})


@proves("dflash-candidate-drafts", fails_with="candidate-head")
def test_only_the_drafts_that_the_plugin_runs_are_let_through():
    config = pair.engine_config(
        speculative_config={"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 2}
    )
    config.speculative_config.method = "dflash"
    architectures = config.speculative_config.draft_model_config.architectures
    architectures[:] = ["DFlash2DraftModel"]
    assert config._get_v1_model_runner_unsupported_features() == []
    architectures[:] = ["LiLiCorrDraftModel"]
    assert config._get_v1_model_runner_unsupported_features() == ["DFlash candidate-head drafts"]


@proves("dummy-inputs-randomized", fails_with="randomize_inputs")
def test_the_runner_is_profiled_but_not_on_random_inputs():
    with pytest.raises(UnsupportedError, match="Random dummy inputs"):
        pair.worker().model_runner._dummy_run(1, randomize_inputs=True)


@harness.proves(
    "rebalance-from-last-load", plugin="0.30.0rc2", vllm="0.31.0", fails_with="unexpected keyword argument"
)
def test_rebalancing_from_the_last_load_is_refused_by_its_flag():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.distributed.eplb.eplb_state import AscendEplbState

        with pytest.raises(UnsupportedError, match="--enable-elastic-ep"):
            AscendEplbState.rearrange(None, use_last_expert_load=True)
