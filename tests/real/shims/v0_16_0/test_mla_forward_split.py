import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("mla-forward-split", plugin="0.14.0rc1", vllm="0.16.0", fails_with="abstract")
def test_both_mla_back_ends_are_concrete_and_refuse_the_split_forward():
    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm_ascend.attention.mla_v1 import AscendMLAImpl
        from vllm_ascend.attention.sfa_v1 import AscendSFAImpl

    for cls in (AscendMLAImpl, AscendSFAImpl):
        impl = object.__new__(cls)
        for method in (impl.forward_mha, impl.forward_mqa):
            with pytest.raises(UnsupportedError, match="mla-forward-split"):
                method()
