import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("gated-norm-activation", plugin="0.19.1rc1", vllm="0.20.2", fails_with="activation")
def test_a_gated_norm_takes_silu_and_refuses_sigmoid():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm.model_executor.layers.layernorm import RMSNormGated

        assert type(RMSNormGated(8, activation="silu")).__name__ == "AscendRMSNormGated"
        with pytest.raises(UnsupportedError, match="sigmoid"):
            RMSNormGated(8, activation="sigmoid")
