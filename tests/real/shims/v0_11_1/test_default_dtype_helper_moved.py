from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("default-dtype-helper-moved", plugin="0.11.0", vllm="0.12.0", fails_with="set_default_torch_dtype")
def test_the_plugin_imports_it_from_its_new_home():
    module = torchair_parts.plugin_module("spec_decode.mtp_proposer")
    from vllm.utils.torch_utils import set_default_torch_dtype

    assert module.set_default_torch_dtype is set_default_torch_dtype
