from tests.real import pair
from tests.real.harness import proves


@proves("cross-attention-slots", plugin="0.14.0rc1", vllm="0.15.0", fails_with="int64")
def test_the_slots_of_the_plugins_builder_stay_int32():
    import numpy
    import torch

    with pair.one_rank() as config:
        from vllm.model_executor.layers.attention.cross_attention import create_cross_attention_backend
        from vllm.v1.kv_cache_interface import CrossAttentionSpec
        from vllm_ascend.attention.attention_v1 import AscendAttentionBackend
        from vllm_ascend.attention.utils import AscendCommonAttentionMetadata

        spec = CrossAttentionSpec(block_size=2, num_kv_heads=1, head_size=8, dtype=torch.float32)
        builder = create_cross_attention_backend(AscendAttentionBackend).get_builder_cls()
        starts, one = torch.tensor([0, 1]), torch.tensor([1])
        batch = AscendCommonAttentionMetadata(starts, starts, one, 1, 1, 1, 1, torch.tensor([[5, 7]]), one)
        batch.seq_lens_cpu, batch.num_computed_tokens_cpu = one, one - 1
        batch.encoder_seq_lens, batch.encoder_seq_lens_cpu = torch.tensor([3]), numpy.array([3])
        slots = builder(spec, ["a"], config, torch.device("cpu")).build(0, batch).slot_mapping
    assert slots.dtype == torch.int32, slots.dtype
    assert slots.tolist() == [10, 11, 14]
