from tests.real.harness import proves
from tests.real.shims.torchair_parts import torchair_model


@proves(
    "qwen3-moe-block-takes-vllm-config",
    plugin="0.10.2rc1",
    vllm="0.11.0",
    fails_with="keyword argument 'config'",
)
def test_qwen3_moe_takes_vllms_block_under_acl_graph():
    with torchair_model("qwen3_moe", graph=False) as model:
        block = model.model.layers[0].mlp
        assert type(block).__name__ == "Qwen3MoeSparseMoeBlock"
        assert (block.experts.top_k, block.experts.layer_name) == (2, "model.layers.0.mlp.experts")
