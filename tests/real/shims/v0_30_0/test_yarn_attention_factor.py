import math

import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("yarn-attention-factor", plugin="0.29.0rc1", vllm="0.30.0", fails_with="unexpected keyword argument")
@pytest.mark.parametrize(
    ("spelling", "magnitude"),
    [
        ({}, 1 + 0.1 * math.log(4)),
        ({"attention_factor": 1.5}, 1.5),
        ({"mscale": 2, "mscale_all_dim": 1}, (1 + 0.2 * math.log(4)) / (1 + 0.1 * math.log(4))),
    ],
)
def test_yarn_has_the_magnitude_that_the_config_asks_for(spelling, magnitude):
    with pair.one_rank():
        from vllm.model_executor.layers.rotary_embedding import get_rope

        yarn = {"rope_type": "yarn", "factor": 4, "original_max_position_embeddings": 16, **spelling}
        rope = get_rope(8, 64, rope_parameters=yarn)
    assert type(rope).__name__ == "AscendYaRNRotaryEmbedding"
    assert rope.cos_sin_cache[0, 0].item() == pytest.approx(magnitude)
