from tests.real.harness import proves
from tests.real.shims.torchair_parts import torchair_model


@proves("expert-map-gained-mask", plugin="0.11.0", vllm="0.12.0", fails_with="too many values")
def test_qwen3_moe_takes_vllms_block_under_acl_graph():
    with torchair_model("qwen3_moe", graph=False) as model:
        block = model.model.layers[0].mlp
        assert type(block).__name__ == "Qwen3MoeSparseMoeBlock"
        assert (block.experts.top_k, block.experts.layer_name) == (2, "model.layers.0.mlp.experts")
