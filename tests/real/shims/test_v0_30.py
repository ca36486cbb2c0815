"""Plugin 0.29.0rc1 on vLLM 0.30.0."""

import dataclasses
import math
from functools import partial
from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import harness, pair
from tests.real.shims import engine_parts, small_parts

proves = partial(harness.proves, plugin="0.29.0rc1", vllm="0.30.0")


@proves("v2-runner-binds-layers", fails_with="DID NOT RAISE")
def test_the_v2_runner_is_refused():
    engine_parts.assert_v2_is_refused()


@proves("gpu-input-batch-alias", fails_with="GPUInputBatch")
def test_the_mamba_patch_finds_the_input_batch():
    with pair.one_rank():
        from vllm.v1.worker.gpu_input_batch import InputBatch
        from vllm_ascend.patch.worker.patch_mamba_utils import GPUInputBatch

    assert GPUInputBatch is InputBatch


@proves("cpu-lengths-left-metadata", fails_with="_seq_lens_cpu")
def test_cpu_lengths_survive_copying_and_unpadding():
    import torch

    with pair.one_rank():
        from vllm_ascend.attention.utils import AscendCommonAttentionMetadata

    starts, lengths = torch.tensor([0, 1, 2]), torch.tensor([5, 0])
    metadata = AscendCommonAttentionMetadata(
        starts, starts, lengths, 2, 2, 1, 5, torch.zeros(2, 1), starts, _seq_lens_cpu=lengths
    )
    assert dataclasses.replace(metadata, max_seq_len=6).unpadded(1, 1)._seq_lens_cpu.tolist() == [5]


@proves("yarn-attention-factor", fails_with="unexpected keyword argument")
@pytest.mark.parametrize(
    ("spelling", "magnitude"),
    [
        ({}, 1 + 0.1 * math.log(4)),
        ({"attention_factor": 1.5}, 1.5),
        ({"mscale": 2, "mscale_all_dim": 1}, (1 + 0.2 * math.log(4)) / (1 + 0.1 * math.log(4))),
    ],
)
def test_yarn_has_the_magnitude_that_the_config_asks_for(spelling, magnitude):
    with pair.one_rank():
        from vllm.model_executor.layers.rotary_embedding import get_rope

        yarn = {"rope_type": "yarn", "factor": 4, "original_max_position_embeddings": 16, **spelling}
        rope = get_rope(8, 64, rope_parameters=yarn)
    assert type(rope).__name__ == "AscendYaRNRotaryEmbedding"
    assert rope.cos_sin_cache[0, 0].item() == pytest.approx(magnitude)


@proves("sparse-mla-index-groups", fails_with="index_group_builder")
def test_deepseek_layers_are_built_with_the_plugins_attention():
    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.model_executor.models.deepseek_v2 import DeepseekV2DecoderLayer

        layer = DeepseekV2DecoderLayer(config, "model.layers.0")
    assert type(layer.self_attn.mla_attn).__name__ == "AscendMultiHeadLatentAttention"


@proves("partial-hash-hits-optional", fails_with="allow_partial_hash_hits")
def test_a_coordinator_is_built_unless_partial_hits_are_forbidden():
    pair.engine_config()
    from vllm.v1.core.kv_cache_coordinator import get_kv_cache_coordinator

    build = partial(
        get_kv_cache_coordinator,
        small_parts.cache_config(),
        512,
        hash_block_size=128,
        scheduler_block_size=128,
    )
    assert len(build(allow_partial_hash_hits=True).single_type_managers) == 1
    with pytest.raises(UnsupportedError, match="CPU offloading"):
        build(allow_partial_hash_hits=False)


@proves("grammar-constraint-start", fails_with="should_advance")
def test_a_grammar_applies_to_drafts_once_reasoning_has_ended():
    config = pair.engine_config()
    from vllm.v1.structured_output import StructuredOutputManager

    manager, request = StructuredOutputManager(config), small_parts.request()
    assert not manager.should_advance(request)
    request.structured_output_request = SimpleNamespace(reasoning_ended=True)
    assert manager.should_advance(request)


@proves("deepseek-v41-package", fails_with="deepseek_v4_1")
def test_the_runner_imports_and_deepseek_v41_is_refused():
    with pair.one_rank():
        import vllm_ascend.worker.model_runner_v1  # noqa: F401
    with pytest.raises(UnsupportedError, match=r"DeepSeek V4\.1"):
        pair.engine_config(hf_overrides={"architectures": ["DeepseekV41ForCausalLM"]})
