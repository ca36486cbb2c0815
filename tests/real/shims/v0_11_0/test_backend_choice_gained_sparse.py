import pytest

from tests.real.harness import proves
from tests.real.shims.torchair_parts import torchair_config


@proves("backend-choice-gained-sparse", plugin="0.10.2rc1", vllm="0.11.0", fails_with="positional arguments")
def test_dense_attention_gets_a_back_end_and_sparse_is_refused():
    from vllm.platforms import current_platform

    from ascend_compat import UnsupportedError

    torchair_config("qwen2")
    arguments = (None, 16, None, "auto", 128, True, False, False)
    assert "Torchair" in current_platform.get_attn_backend_cls(*arguments, False)
    with pytest.raises(UnsupportedError, match="Sparse attention"):
        current_platform.get_attn_backend_cls(*arguments, True)
