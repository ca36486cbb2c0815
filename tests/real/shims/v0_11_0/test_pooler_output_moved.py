from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("pooler-output-moved", plugin="0.10.2rc1", vllm="0.11.0", fails_with="PoolerOutput")
def test_the_plugin_imports_it_from_its_new_home():
    module = torchair_parts.plugin_module("worker.model_runner_v1")
    from vllm.v1.outputs import PoolerOutput

    assert module.PoolerOutput is PoolerOutput
