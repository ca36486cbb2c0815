from tests.real import pair
from tests.real.harness import proves


@proves("sparse-mla-index-groups", plugin="0.29.0rc1", vllm="0.30.0", fails_with="index_group_builder")
def test_deepseek_layers_are_built_with_the_plugins_attention():
    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.model_executor.models.deepseek_v2 import DeepseekV2DecoderLayer

        layer = DeepseekV2DecoderLayer(config, "model.layers.0")
    assert type(layer.self_attn.mla_attn).__name__ == "AscendMultiHeadLatentAttention"
