from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims import small_parts as parts
from tests.real.shims.moe_layer_parts import PLUGINS_REDUCTION, one_of_two_ranks


@proves("moe-runner-decides-reduction", plugin="0.16.0rc1", vllm="0.17.0", fails_with="assert 0 == 1")
@on_pair(plugin="0.14.0rc1", vllm="0.17.0")
def test_the_plugin_decides_whether_to_reduce():
    with pair.one_rank(pair.engine_config("moe")) as config:
        from vllm.model_executor.layers.fused_moe import FusedMoE

        layer = FusedMoE(**parts.MOE_SHAPE, reduce_results=True, prefix="layers.0")
        assert one_of_two_ranks(config, layer).count(PLUGINS_REDUCTION) == 1
