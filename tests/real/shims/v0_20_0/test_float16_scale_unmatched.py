import os

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import on_pair
from tests.real.shims.moe_parts import assert_same_output, seeded_model


@pytest.mark.proves("float16-scale-unmatched")
@on_pair(plugin="0.19.1rc1", vllm="0.20.2")
def test_glm_is_wrong_in_float16_and_is_refused(tmp_path):
    sizes = {"n_routed_experts": 8, "first_k_dense_replace": 1, "routed_scaling_factor": 2.5}
    model = seeded_model(tmp_path, "glm4_moe", **sizes)
    options = {"model": str(tmp_path), "skip_tokenizer_init": True, "dtype": "float16"}
    engine = pair.llm(**options)
    with pytest.raises(AssertionError, match="wrong output"):
        assert_same_output(engine, model)

    del os.environ["ASCEND_COMPAT_ALLOW"]
    with pytest.raises(UnsupportedError, match="--dtype float16"):
        pair.engine_config(**options)
