from tests.real.harness import proves


@proves("medusa-told-draft-count", plugin="0.23.0", vllm="0.24.0", fails_with="num_speculative_tokens")
def test_medusa_drafts_one_token_for_each_head():
    from types import SimpleNamespace

    import torch
    import vllm_ascend.ops  # noqa: F401  (the plugin's import cycle resolves only from here)
    from vllm_ascend.spec_decode.medusa_proposer import AscendMedusaProposer

    class Heads:
        __call__ = staticmethod(lambda hidden: [hidden, -hidden])
        compute_logits = staticmethod(list)

    proposer = object.__new__(AscendMedusaProposer)
    vars(proposer).update(num_speculative_tokens=2, model=Heads())
    assert proposer.propose([[5]], SimpleNamespace(), None, torch.tensor([[0.0, 2, -1]])).tolist() == [[1, 2]]
