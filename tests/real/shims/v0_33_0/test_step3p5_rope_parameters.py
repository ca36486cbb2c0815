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
        from vllm.transformers_utils.configs.step3p5 import Step3p5Config

        config.model_config.hf_config = Step3p5Config()
        with pytest.raises(UnsupportedError, match=r"Step 3\.5"):
            Step3p5DecoderLayer(config, "layers.0")
