from tests.real.harness import on_pair, proves
from tests.real.pair import engine_config, one_rank
from tests.real.shims.torchair_parts import ENGINE, assert_qwen3_moe_constructs_with_its_own_experts


@proves("moe-config-make-deleted", plugin="0.10.2rc1", vllm="0.11.0", fails_with="no attribute 'make'")
def test_qwen3_moe_constructs_with_its_own_experts():
    assert_qwen3_moe_constructs_with_its_own_experts()


@on_pair(plugin="0.10.2rc1", vllm="0.11.0")
@on_pair(plugin="0.11.0", vllm="0.12.0")
def test_deepseek_constructs():
    settings = {"torchair_graph_config": {"enabled": True}}
    with one_rank(engine_config("moe", additional_config=settings, enforce_eager=False, **ENGINE)) as config:
        from vllm_ascend.torchair.models.torchair_deepseek_v3 import TorchairDeepseekV3ForCausalLM

        layer = TorchairDeepseekV3ForCausalLM(vllm_config=config).model.layers[-1]
        assert type(layer.mlp.experts).__name__ == "TorchairAscendFusedMoE"
