import dataclasses

from tests.real import pair
from tests.real.harness import proves


@proves("cpu-lengths-left-metadata", plugin="0.29.0rc1", vllm="0.30.0", fails_with="_seq_lens_cpu")
def test_cpu_lengths_survive_copying_and_unpadding():
    import torch

    with pair.one_rank():
        from vllm_ascend.attention.utils import AscendCommonAttentionMetadata

    starts, lengths = torch.tensor([0, 1, 2]), torch.tensor([5, 0])
    metadata = AscendCommonAttentionMetadata(
        starts, starts, lengths, 2, 2, 1, 5, torch.zeros(2, 1), starts, _seq_lens_cpu=lengths
    )
    assert dataclasses.replace(metadata, max_seq_len=6).unpadded(1, 1)._seq_lens_cpu.tolist() == [5]
