from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("utils-swap-values-moved", plugin="0.11.0", vllm="0.12.0", fails_with="swap_dict_values")
def test_the_plugin_imports_it_from_its_new_home():
    module = torchair_parts.plugin_module("worker.npu_input_batch")
    from vllm.utils.collection_utils import swap_dict_values

    assert module.swap_dict_values is swap_dict_values
