import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("medusa-removed", plugin="0.30.0rc2", vllm="0.33.0", fails_with="spec_decode.medusa")
def test_the_plugins_medusa_proposer_imports_and_is_refused():
    with pair.one_rank() as config:
        from vllm_ascend.spec_decode.medusa_proposer import AscendMedusaProposer

    with pytest.raises(UnsupportedError, match="Medusa"):
        AscendMedusaProposer(config, "cpu")
