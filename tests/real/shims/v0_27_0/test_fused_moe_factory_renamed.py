from tests.real import pair
from tests.real.harness import proves


@proves("fused-moe-factory-renamed", plugin="0.26.0rc1", vllm="0.27.1", fails_with="FusedMoE")
def test_vllms_models_get_the_plugins_moe_factory():
    with pair.one_rank():
        from vllm.model_executor.layers.fused_moe import FusedMoEFactory

    assert FusedMoEFactory.__module__ == "vllm_ascend.patch.platform.patch_fused_moe"
