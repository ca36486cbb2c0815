from tests.real import pair
from tests.real.harness import proves


@proves(
    "dcp-seq-lens-unconditional",
    plugin="0.30.0rc2",
    vllm="0.31.0",
    fails_with="maybe_prepare_dcp_local_seq_lens",
)
def test_local_lengths_are_worked_out_only_under_context_parallelism():
    import torch

    with pair.one_rank():
        from vllm_ascend.worker.v2.aclgraph_utils import maybe_prepare_dcp_local_seq_lens as prepare

    buffer, lengths = torch.zeros(2, dtype=torch.int32), torch.tensor([5, 8], dtype=torch.int32)
    assert prepare(buffer, lengths, 2, 1, 0, 1) is None
    assert prepare(buffer, lengths, 2, 2, 0, 1, num_reqs_padded=2).tolist() == [3, 4]
