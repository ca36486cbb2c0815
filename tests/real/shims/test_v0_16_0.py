import functools

import pytest

from tests.real import pair
from tests.real.harness import on_pair, proves

on_0_16 = functools.partial(proves, plugin="0.14.0rc1", vllm="0.16.0")


@on_0_16("attention-layer-moved", fails_with=r"No module named 'vllm.attention'")
def test_the_plugins_runner_gets_the_real_attention_layers():
    from vllm.model_executor.layers.attention import Attention, MLAAttention

    with pair.one_rank():
        from vllm_ascend.worker import model_runner_v1

    assert (model_runner_v1.Attention, model_runner_v1.MLAAttention) == (Attention, MLAAttention)


@on_0_16("compilation-passes-moved", fails_with=r"No module named 'vllm.compilation.(vllm_)?inductor_pass'")
def test_the_plugins_pass_manager_shares_vllms_pass_context():
    from vllm.compilation.passes import inductor_pass, vllm_inductor_pass
    from vllm_ascend.compilation import graph_fusion_pass_manager as manager

    assert manager.get_pass_context is inductor_pass.get_pass_context
    assert manager.VllmInductorPass is vllm_inductor_pass.VllmInductorPass


@on_0_16("mla-forward-split", fails_with="abstract")
def test_both_mla_back_ends_are_concrete_and_refuse_the_split_forward():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.attention.mla_v1 import AscendMLAImpl
        from vllm_ascend.attention.sfa_v1 import AscendSFAImpl

    for cls in (AscendMLAImpl, AscendSFAImpl):
        impl = object.__new__(cls)
        for method in (impl.forward_mha, impl.forward_mqa):
            with pytest.raises(UnsupportedError, match="mla-forward-split"):
                method()


@on_0_16("mla-prepares-own-weights", fails_with="W_UK_T")
def test_the_mla_back_end_gets_its_weights():
    layer = pair.worker("moe").get_model().model.layers[0].self_attn
    impl = layer.mla_attn.mla_attn.impl
    assert impl.W_UK_T.shape == (impl.num_heads, impl.qk_nope_head_dim, impl.kv_lora_rank)


@on_0_16("routed-input-transform", fails_with="_routed_input_transform")
def test_shared_moe_has_no_transform_and_refuses_one():
    import torch

    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config("moe")):
        from vllm_ascend.ops.fused_moe.fused_moe import AscendSharedFusedMoE

        shape = {"num_experts": 4, "top_k": 2, "hidden_size": 8, "intermediate_size": 8}
        build = functools.partial(AscendSharedFusedMoE, shared_experts=torch.nn.Identity(), **shape)
        states = torch.ones(1, 8)
        assert build(prefix="a").apply_routed_input_transform(states) is states
        assert build(prefix="b", routed_input_transform=None).apply_routed_input_transform(states) is states
        with pytest.raises(UnsupportedError, match="latent MoE"):
            build(prefix="c", routed_input_transform=torch.nn.Linear(8, 4))


@on_0_16("rejection-sampling-takes-logits", fails_with="accepted")
def test_drafts_are_accepted_as_often_as_the_target_would_sample_them():
    from types import SimpleNamespace

    import torch

    with pair.one_rank():
        from vllm.v1.sample.rejection_sampler import rejection_sample

    torch.manual_seed(0)
    count = 400
    request = SimpleNamespace(all_greedy=False, all_random=True, temperature=torch.ones(count), generators={})
    logits = torch.full((count, 4), 5.0)  # each token has probability 1/4
    drafts, ends = torch.zeros(count, dtype=torch.int32), torch.arange(1, count + 1, dtype=torch.int32)
    tokens = rejection_sample(drafts, [1] * count, 1, ends, None, logits, drafts[:, None].clone(), request)
    accepted = int((tokens[:, 1] >= 0).sum())
    assert 70 < accepted < 130, f"accepted {accepted} of {count}"


@on_0_16("dummy-run-counts-loras", fails_with="unexpected keyword argument 'num_active_loras'")
def test_a_dummy_run_takes_the_lora_count():
    runner = pair.worker(enable_lora=True, max_lora_rank=8).model_runner
    assert runner._dummy_run(4, num_active_loras=1)[0].shape[0] == 4


@on_0_16("transfer-result-dataclass", fails_with="'tuple' object has no attribute 'job_id'")
def test_finished_offloads_are_transfer_results():
    import torch
    from vllm.v1.kv_offload.mediums import CPULoadStoreSpec, GPULoadStoreSpec
    from vllm.v1.kv_offload.worker.worker import OffloadingWorker
    from vllm_ascend.kv_offload.cpu_npu import CpuNpuOffloadingHandler

    handler = CpuNpuOffloadingHandler(16, 16, 4, gpu_caches={}, attn_backends={})
    handler.transfer_events[7] = torch.npu.Event()
    worker = OffloadingWorker()
    worker.register_handler(GPULoadStoreSpec, CPULoadStoreSpec, handler)
    assert [(each.job_id, each.success) for each in worker.get_finished()] == [(7, True)]
    assert worker.get_finished() == []


@on_0_16("moe-config-sequence-parallel", fails_with="is_sequence_parallel")
def test_the_moe_parallel_config_takes_its_old_fields():
    from vllm.model_executor.layers.fused_moe.config import FusedMoEParallelConfig

    build = functools.partial(FusedMoEParallelConfig, 2, 1, 1, 2, 0, 0, 0, 0, True, "naive", enable_eplb=True)
    assert (build().is_sequence_parallel, build().enable_eplb) == (False, True)
    assert build(is_sequence_parallel=True).is_sequence_parallel


@on_0_16(
    "hunyuan-special-tokens-twice", fails_with="multiple values for keyword argument 'add_special_tokens'"
)
def test_hunyuans_processor_takes_the_renderers_tokenizer_arguments():
    from transformers import AutoTokenizer
    from vllm.renderers.params import TokenizeParams
    from vllm.transformers_utils.processors.hunyuan_vl import HunYuanVLProcessor
    from vllm.transformers_utils.processors.hunyuan_vl_image import HunYuanVLImageProcessor

    tokenizer = AutoTokenizer.from_pretrained(pair.tiny_model())
    tokenizer.add_special_tokens({"additional_special_tokens": ["<image>"]})
    # The processor looks up its markers at ids that only HunYuan's own vocabulary has.
    tokenizer.convert_ids_to_tokens = lambda _: "<image>"
    processor = HunYuanVLProcessor(HunYuanVLImageProcessor(), tokenizer)
    arguments = TokenizeParams(max_total_tokens=64).get_encode_kwargs()
    assert arguments["add_special_tokens"]
    ids = processor(text="hello", return_tensors="pt", **arguments)["input_ids"]
    assert ids.tolist() == [tokenizer.encode("hello", add_special_tokens=False)]


@on_pair(plugin="0.14.0rc1", vllm="0.16.0")
def test_uses_xdrope_dim_needs_no_shim_on_real_configs():
    """vLLM's proposer compares it with 0, which fails only for a mock config."""
    import torch

    speculation = {"method": "eagle", "model": pair.tiny_model(), "num_speculative_tokens": 2}
    with pair.one_rank(pair.engine_config(speculative_config=speculation)) as config:
        from vllm_ascend.spec_decode.eagle_proposer import EagleProposer
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        drafter = NPUModelRunner(config, torch.device("npu")).drafter
    assert isinstance(drafter, EagleProposer)
    assert (drafter.uses_xdrope_dim, drafter.draft_uses_xdrope_dim, drafter.positions.dim()) == (0, 0, 1)


@on_0_16("merge-embeddings-by-position", fails_with="IndexError")
def test_multimodal_embeddings_are_merged_in_vllms_argument_order():
    import torch

    with pair.one_rank():
        from vllm.model_executor.models.utils import _merge_multimodal_embeddings as merge

    mask, image = torch.tensor([False, True]), [torch.ones(1, 1)]
    assert merge(torch.zeros(2, 1), image, mask).tolist() == [[0], [1]]
    assert merge(torch.zeros(2, 1), multimodal_embeddings=image, is_multimodal=mask).tolist() == [[0], [1]]
