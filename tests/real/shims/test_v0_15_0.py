import functools
import os
import sys
from types import SimpleNamespace

import pytest

from tests.real import pair
from tests.real.harness import proves

on_0_15 = functools.partial(proves, plugin="0.14.0rc1", vllm="0.15.0")


@on_0_15("v2-sampling-metadata-deleted", fails_with=r"No module named 'vllm.v1.worker.gpu.sample.metadata'")
def test_the_plugins_patches_load_and_its_v2_runner_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.worker.worker import NPUWorker

    os.environ["VLLM_USE_V2_MODEL_RUNNER"] = "1"
    with pytest.raises(UnsupportedError, match="V2 model runner"):
        NPUWorker(None, 0, 0, "")


@on_0_15("metadata-builder-reexport", fails_with="cannot import name 'AttentionMetadataBuilder'")
def test_the_metadata_builder_is_the_real_one():
    from vllm.v1.attention import backend
    from vllm.v1.attention.backends.utils import AttentionMetadataBuilder

    assert AttentionMetadataBuilder is backend.AttentionMetadataBuilder


@on_0_15("mla-common-moved", fails_with=r"No module named 'vllm.v1.attention.backends.mla.common'")
def test_the_plugins_mla_builder_extends_vllms():
    from vllm.model_executor.layers.attention.mla_attention import MLACommonMetadataBuilder

    with pair.one_rank():
        from vllm_ascend.attention.mla_v1 import AscendMLAMetadataBuilder

    assert issubclass(AscendMLAMetadataBuilder, MLACommonMetadataBuilder)


CONNECTOR = """
from vllm.distributed.kv_transfer.kv_connector.v1 import KVConnectorBase_V1
calls = []
class Recorder(KVConnectorBase_V1):
    def start_load_kv(self, context): calls.append(("load", self._get_connector_metadata()))
    def save_kv_layer(self, *_): calls.append("layer")
    def wait_for_save(self): calls.append("saved")
    def get_num_new_matched_tokens(self, *_): return 0, False
    def build_connector_meta(self, _): return "plan"
    wait_for_layer_load = update_state_after_alloc = lambda *_: None
"""


@on_0_15("kv-connector-steps-deleted", fails_with="maybe_setup_kv_connector")
def test_a_kv_connector_is_driven_around_the_forward_pass(tmp_path):
    from vllm import SamplingParams
    from vllm.config import KVTransferConfig

    (tmp_path / "recorder.py").write_text(CONNECTOR)
    sys.path.insert(0, str(tmp_path))
    connector = KVTransferConfig(
        kv_connector="Recorder", kv_connector_module_path="recorder", kv_role="kv_both"
    )
    engine = pair.llm(kv_transfer_config=connector)
    engine.generate({"prompt_token_ids": [3, 4, 5]}, SamplingParams(max_tokens=1))
    assert list(dict.fromkeys(sys.modules["recorder"].calls)) == [("load", "plan"), "layer", "saved"]


@proves("graph-padding-method-deleted", plugin="0.14.0rc1", vllm="0.16.0", fails_with="pad_for_cudagraph")
@on_0_15("graph-padding-table-moved", fails_with="bs_to_padded_graph_size")
def test_batches_are_padded_as_the_dispatcher_pads_them():
    from vllm.v1.cudagraph_dispatcher import CudagraphDispatcher

    config = pair.engine_config()
    config.compilation_config.cudagraph_capture_sizes = [1, 2, 8, 24]
    config.compilation_config.max_cudagraph_capture_size = 24
    dispatcher = CudagraphDispatcher(config)
    dispatcher._compute_bs_to_padded_graph_size()
    assert [config.pad_for_cudagraph(size) for size in range(25)] == dispatcher._bs_to_padded_graph_size


@on_0_15("encoder-attention-multimodal-config", fails_with="unexpected keyword argument 'multimodal_config'")
def test_the_plugins_encoder_attention_is_built():
    with pair.one_rank():
        from vllm.model_executor.layers.attention.mm_encoder_attention import MMEncoderAttention

        layer = MMEncoderAttention(num_heads=4, head_size=16)
    assert (type(layer).__name__, layer.num_heads) == ("AscendMMEncoderAttention", 4)


@on_0_15("worker-told-if-driver", fails_with="is_driver_worker|initialization failed")
def test_the_plugins_executor_starts_its_workers():
    os.environ["VLLM_WORKER_MULTIPROC_METHOD"] = "fork"
    pair.engine_config()
    from vllm_ascend.patch.platform.patch_multiproc_executor import AscendMultiprocExecutor

    engine = pair.llm(distributed_executor_backend=AscendMultiprocExecutor)
    assert engine.collective_rpc(lambda worker: worker.is_driver_worker) == [True]
    engine.llm_engine.engine_core.shutdown()


@on_0_15("moe-without-shared-experts", fails_with="'NoneType' object is not callable")
def test_qwen3_moe_matches_transformers(tmp_path):
    import torch
    from transformers import Qwen3MoeConfig, Qwen3MoeForCausalLM
    from vllm import SamplingParams

    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "moe_intermediate_size": 32, "vocab_size": 256, "head_dim": 16}
    counts = {"num_hidden_layers": 1, "num_attention_heads": 4, "num_key_value_heads": 2, "num_experts": 4}
    config = Qwen3MoeConfig(
        **sizes, **counts, num_experts_per_tok=2, norm_topk_prob=True, initializer_range=0.3
    )
    model = Qwen3MoeForCausalLM(config)
    model.save_pretrained(tmp_path)
    prompt = [3, 4, 5, 6]
    expected = model.generate(torch.tensor([prompt]), max_new_tokens=8, do_sample=False)[0, 4:].tolist()
    engine = pair.llm(model=str(tmp_path), skip_tokenizer_init=True)
    (output,) = engine.generate({"prompt_token_ids": prompt}, SamplingParams(max_tokens=8, temperature=0))
    assert list(output.outputs[0].token_ids) == expected


@proves("moe-layer-index-in-drafts", plugin="0.14.0rc1", vllm="0.16.0", fails_with="wrong layer")
@on_0_15("moe-layers-by-call-order", fails_with="wrong layer")
def test_a_draft_step_runs_the_moe_layer_that_it_calls():
    import torch

    speculation = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 2}
    config = pair.engine_config("moe", speculative_config=speculation)
    config.compilation_config.fast_moe_cold_start = True
    with pair.one_rank(config):
        from vllm.forward_context import set_forward_context
        from vllm_ascend.ops.fused_moe.fused_moe import AscendFusedMoE

        shape = {"num_experts": 4, "top_k": 2, "hidden_size": 8, "intermediate_size": 8}
        target, draft = (AscendFusedMoE(**shape, prefix=name) for name in ("target", "draft"))
        target.forward_impl = lambda states, _: states + 1
        draft.forward_impl = lambda states, _: states + 2
        with set_forward_context(None, config):
            for _ in range(3):
                assert draft(torch.zeros(1, 8), torch.zeros(1, 4))[0, 0] == 2, "wrong layer"


@on_0_15("cross-attention-slots", fails_with="int64")
def test_cross_attention_slots_are_int32():
    import numpy
    import torch
    from vllm.model_executor.layers.attention.cross_attention import _get_cross_slot_mapping
    from vllm.v1.kv_cache_interface import CrossAttentionSpec

    spec = CrossAttentionSpec(block_size=2, num_kv_heads=1, head_size=8, dtype=torch.float32)
    slots = _get_cross_slot_mapping(numpy.array([3]), torch.tensor([[5, 7]]), spec, torch.device("cpu"))
    assert slots.dtype == torch.int32, slots.dtype
    assert slots.tolist() == [10, 11, 14]


@on_0_15("encoder-steps-skip-compiled", fails_with="took the compiled path")
def test_only_steps_with_encoder_output_bypass_the_compiled_model():
    from vllm.forward_context import get_forward_context

    runner = pair.worker().model_runner
    from vllm_ascend.ascend_forward_context import set_ascend_forward_context

    runner.model = lambda **_: SimpleNamespace(bypassed=get_forward_context().skip_compiled)

    def bypassed(**model_kwargs):
        with set_ascend_forward_context(None, runner.vllm_config, num_tokens=1):
            return runner._generate_process_reqs_hidden_states(
                1, None, None, None, None, model_kwargs
            ).bypassed

    assert not bypassed()
    assert bypassed(encoder_outputs=["audio"]), "took the compiled path"


@on_0_15("accepted-tokens-take-schedule", fails_with="scheduler_output")
def test_accepted_drafts_are_counted_without_the_schedule_and_align_mode_is_refused():
    import torch

    from ascend_compat import UnsupportedError

    runner = pair.worker().model_runner
    runner.speculative_config = True
    runner.model_config = SimpleNamespace(is_hybrid=True)
    runner._update_states_after_model_execute(torch.tensor([[7, 8, -1], [9, -1, -1]]))
    assert runner.input_batch.num_accepted_tokens_cpu[:2].tolist() == [2, 1]

    runner.vllm_config.cache_config.mamba_cache_mode = "align"
    with pytest.raises(UnsupportedError, match="align"):
        type(runner)(runner.vllm_config, runner.device)


@on_0_15("loaders-take-prefix", fails_with="unexpected keyword argument 'prefix'")
def test_netloader_falls_back_on_the_files_and_refuses_a_prefix():
    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config(load_format="netloader")) as config:
        from vllm.model_executor.model_loader import get_model

        with pytest.raises(UnsupportedError, match="draft model with netloader"):
            get_model(vllm_config=config, prefix="draft")
        assert type(get_model(vllm_config=config)).__name__ == "LlamaForCausalLM"
