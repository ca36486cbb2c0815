from tests.real import pair
from tests.real.harness import proves


@proves("rejection-sampling-takes-logits", plugin="0.14.0rc1", vllm="0.16.0", fails_with="accepted")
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
