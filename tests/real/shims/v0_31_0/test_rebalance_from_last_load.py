import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves(
    "rebalance-from-last-load", plugin="0.30.0rc2", vllm="0.31.0", fails_with="unexpected keyword argument"
)
def test_rebalancing_from_the_last_load_is_refused_by_its_flag():

    with pair.one_rank():
        from vllm_ascend.distributed.eplb.eplb_state import AscendEplbState

        with pytest.raises(UnsupportedError, match="--enable-elastic-ep"):
            AscendEplbState.rearrange(None, use_last_expert_load=True)
