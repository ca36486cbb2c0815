import pytest

from tests.real import pair
from tests.real.harness import on_pair


def experts_and_mixing():
    """How many experts a layer with four routed ones and a shared one has, and whether it routes to all."""
    with pair.one_rank(pair.engine_config("moe", additional_config={"mix_placement": True})):
        from vllm.model_executor.layers.fused_moe import FusedMoE

        sizes = {"top_k": 2, "hidden_size": 128, "intermediate_size": 128}
        layer = FusedMoE(num_experts=4, n_shared_experts=1, prefix="layers.0.mlp", **sizes)
        holder = getattr(layer, "routed_experts", layer)  # what the plugin's W8A8 method is given
        return layer.moe_config.num_experts, getattr(holder, "mix_placement", False)


@on_pair(plugin="0.23.0.post1", vllm="0.23.0", shims=False)
def test_the_native_pair_places_the_shared_expert():
    assert experts_and_mixing() == (5, True)


@pytest.mark.proves("mix-placement-lost")
@on_pair(plugin="0.23.0.post1", vllm="0.24.0", shims=False)
def test_the_later_layer_leaves_it_out():
    assert experts_and_mixing() == (4, False)


@on_pair(plugin="0.26.0rc1", vllm="0.26.0", shims=False)
def test_the_last_plugin_with_that_layer_leaves_it_out_on_its_own_vllm():
    assert experts_and_mixing() == (4, False)
