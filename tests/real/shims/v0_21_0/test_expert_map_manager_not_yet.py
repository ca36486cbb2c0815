from tests.real import pair
from tests.real.harness import proves


@proves("expert-map-manager-not-yet", plugin="0.20.2rc1", vllm="0.21.0", fails_with="expert_map_manager")
def test_the_plugins_moe_layer_holds_its_experts():
    with pair.one_rank(pair.engine_config("moe")):
        from vllm.model_executor.layers.fused_moe import FusedMoE

        layer = FusedMoE(num_experts=4, top_k=2, hidden_size=8, intermediate_size=16, prefix="layers.0.mlp")
    assert type(layer).__name__ == "AscendFusedMoE"
    assert layer.w13_weight.shape == (4, 32, 8)
