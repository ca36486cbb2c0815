from tests.real import pair
from tests.real.harness import feature_proves, proves


@proves("quantised-layer-is-routed-experts", plugin="0.23.0", vllm="0.24.0", fails_with="assert False")
def test_fp8_takes_the_experts_for_a_moe_layer():
    with pair.one_rank(pair.engine_config("qwen3-moe")):
        from vllm.model_executor.layers.fused_moe import FusedMoE
        from vllm_ascend.quantization.fp8_config import _is_fused_moe_layer

        runner = FusedMoE(
            num_experts=4, top_k=2, hidden_size=128, intermediate_size=128, prefix="layers.0.mlp"
        )
        assert _is_fused_moe_layer(runner.routed_experts)


test_w8a8_compressed_tensors = feature_proves(
    "quantised-layer-is-routed-experts",
    "w8a8-compressed-tensors",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="Observed exception",
)
