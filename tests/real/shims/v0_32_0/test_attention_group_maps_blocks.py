from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import engine_parts


@proves("attention-group-maps-blocks", plugin="0.30.0rc2", vllm="0.32.0", fails_with="assert")
def test_builders_reach_their_field_and_block_tables_are_split_only_once():
    import torch

    with pair.one_rank() as config:
        from vllm_ascend.attention.attention_v1 import AscendAttentionBackend
        from vllm_ascend.worker.model_runner_v1 import AttentionGroup

        spec = engine_parts.attention().copy_with_new_block_size(256)
        group = AttentionGroup(AscendAttentionBackend, ["a"], spec, 0, ["builder"])
        assert (group.metadata_builders, group.kernel_block_size) == (["builder"], None)
        group.create_metadata_builders(config, torch.device("cpu"), kernel_block_size=128)
    assert group.get_metadata_builder().kv_cache_spec.block_size == 128
    assert group.map_to_kernel_block_table(torch.tensor([[2, 3]])).tolist() == [[2, 3]]
