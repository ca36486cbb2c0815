from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves(
    "step3p5-rope-parameters",
    plugin="0.30.0rc2",
    vllm="0.33.0",
    fails_with="unexpected keyword argument 'rope_theta'",
)
def test_the_plugins_step3p5_layer_is_refused():
    with pair.one_rank() as config:
        from vllm.model_executor.models.step3p5 import Step3p5DecoderLayer

        config.model_config.hf_config = SimpleNamespace(
            att_impl_type="GQA",
            hidden_size=8,
            num_attention_heads=1,
            num_attention_groups=1,
            max_position_embeddings=8,
            rope_theta=1e4,
            rms_norm_eps=1e-6,
        )
        with pytest.raises(UnsupportedError, match=r"Step 3\.5"):
            Step3p5DecoderLayer(config, "layers.0")
