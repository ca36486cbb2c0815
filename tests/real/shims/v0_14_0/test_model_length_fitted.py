import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("model-length-fitted", plugin="0.13.0", vllm="0.14.1", fails_with="update_max_model_len")
def test_fitting_the_model_length_is_refused():
    with pytest.raises(UnsupportedError, match="max_model_len=-1"):
        pair.llm().collective_rpc("update_max_model_len", args=(64,))
