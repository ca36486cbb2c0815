import pytest

from ascend_compat import UnsupportedError
from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("v0-attention-state-deleted", plugin="0.10.2rc1", vllm="0.11.0", fails_with="CommonAttentionState")
def test_the_plugins_back_end_can_name_the_state_but_not_use_it():
    state = torchair_parts.plugin_module("attention.attention_v1").AscendAttentionBackend.get_state_cls()
    with pytest.raises(UnsupportedError, match="V0 engine"):
        state(None)
