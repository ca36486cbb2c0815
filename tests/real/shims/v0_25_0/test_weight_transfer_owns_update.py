import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves(
    "weight-transfer-owns-update",
    plugin="0.23.0",
    vllm="0.25.1",
    fails_with="missing 1 required positional argument",
)
def test_weight_transfer_is_refused():
    from vllm.config import WeightTransferConfig

    with pytest.raises(UnsupportedError, match="Weight transfer"):
        pair.llm(weight_transfer_config=WeightTransferConfig())
