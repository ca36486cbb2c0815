import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("kimi-projections-fused", plugin="0.26.0rc1", vllm="0.27.1", fails_with="AttributeError")
def test_kimis_linear_attention_is_refused():
    with pair.one_rank() as config:
        from vllm_ascend.ops.kimi_kda import AscendKimiGatedDeltaNetAttention

        with pytest.raises(UnsupportedError, match="linear attention"):
            AscendKimiGatedDeltaNetAttention(config.model_config.hf_config, config, "layers.0")
