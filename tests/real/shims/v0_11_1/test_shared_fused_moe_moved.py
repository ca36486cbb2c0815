from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("shared-fused-moe-moved", plugin="0.11.0", vllm="0.12.0", fails_with="No module named")
def test_the_plugin_imports_it_from_its_new_home():
    module = torchair_parts.plugin_module("ops.common_fused_moe")
    from vllm.model_executor.layers.fused_moe.shared_fused_moe import SharedFusedMoE

    assert module.SharedFusedMoE is SharedFusedMoE
