from tests.real import pair
from tests.real.harness import proves


@proves(
    "distinct-specs-removed", plugin="0.35.0rc1", vllm="0.36.0", fails_with="no attribute 'distinct_specs'"
)
def test_a_group_of_like_layers_has_their_layout():
    (group,) = pair.worker().model_runner.kv_cache_config.kv_cache_groups
    from vllm_ascend.core.kv_cache_compat import get_group_layout

    assert len(group.layer_names) == 2
    assert (get_group_layout(group).num_kv_heads, get_group_layout(group).head_size) == (2, 128)
