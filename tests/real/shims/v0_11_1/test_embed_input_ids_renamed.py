from tests.real.harness import on_pair, proves
from tests.real.shims import torchair_parts
from tests.real.shims.torchair_parts import assert_qwen3_moe_constructs_with_its_own_experts


@proves("embed-input-ids-renamed", plugin="0.11.0", vllm="0.12.0", fails_with="get_input_embeddings")
def test_the_plugins_qwen2_embeds_tokens():
    import torch

    with torchair_parts.torchair_model("qwen2") as model:
        weight = torch.nn.init.normal_(model.model.embed_tokens.weight)
        assert torch.equal(model.get_input_embeddings(torch.tensor([3, 5])), weight[[3, 5]])
        assert torch.equal(model.embed_input_ids(torch.tensor([3, 5])), weight[[3, 5]])


@on_pair(plugin="0.11.0", vllm="0.12.0")
def test_qwen3_moe_constructs_with_its_own_experts():
    assert_qwen3_moe_constructs_with_its_own_experts()
