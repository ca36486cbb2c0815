import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("routed-experts-became-aux-output", plugin="0.30.0rc2", vllm="0.31.0", fails_with="DID NOT RAISE")
def test_returning_routed_experts_is_refused():
    with pytest.raises(UnsupportedError, match="return-routed-experts"):
        pair.engine_config("moe", enable_return_routed_experts=True)
