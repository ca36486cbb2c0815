import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("dummy-inputs-randomized", plugin="0.30.0rc2", vllm="0.31.0", fails_with="randomize_inputs")
def test_the_runner_is_profiled_but_not_on_random_inputs():
    with pytest.raises(UnsupportedError, match="Random dummy inputs"):
        pair.worker().model_runner._dummy_run(1, randomize_inputs=True)
