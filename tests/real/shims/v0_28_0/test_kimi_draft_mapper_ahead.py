from tests.real import pair
from tests.real.harness import proves


@proves("kimi-draft-mapper-ahead", plugin="0.27.1rc1", vllm="0.28.0", fails_with="confidence_head")
def test_kimis_draft_skips_the_weights_that_only_training_uses():
    import torch

    with pair.one_rank():
        from vllm_ascend.models.kimi_k3_dspark import AscendK3DSparkForCausalLM

    draft = object.__new__(AscendK3DSparkForCausalLM)
    torch.nn.Module.__init__(draft)
    draft.model, draft.rotation_path = torch.nn.Module(), None
    assert draft.load_weights([("confidence_head.weight", torch.ones(1))]) == set()
