import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("deepseek-scatters-after-attention", plugin="0.23.0", vllm="0.25.1", fails_with="reduce_results")
def test_deepseek_attention_reduces_and_flashcomm1_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.model_executor.models.deepseek_v2 import DeepseekV2DecoderLayer, DeepseekV2Model

        assert DeepseekV2DecoderLayer(config, "model.layers.0").self_attn.o_proj.reduce_results
        config.additional_config.update(enable_flashcomm1=True, refresh=True)
        with pytest.raises(UnsupportedError, match="FlashComm1"):
            DeepseekV2Model(vllm_config=config)
