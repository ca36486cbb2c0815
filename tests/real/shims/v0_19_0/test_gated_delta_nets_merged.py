import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("gated-delta-nets-merged", plugin="0.18.0", vllm="0.19.1", fails_with="GatedDeltaNet")
def test_the_plugin_starts_and_linear_attention_is_refused():
    from ascend_compat import UnsupportedError

    with pair.one_rank() as config:
        from vllm.model_executor.layers.mamba.gdn_linear_attn import GatedDeltaNetAttention

        with pytest.raises(UnsupportedError, match="Qwen3-Next"):
            GatedDeltaNetAttention(config.model_config.hf_config, config)
