from tests.real import pair
from tests.real.harness import proves


@proves(
    "engram-layers-merged", plugin="0.30.0rc2", vllm="0.32.0", fails_with="No module named.*nvidia.engram"
)
def test_the_plugin_imports_the_engram_shard_rank():
    with pair.one_rank():
        from vllm_ascend.models.deepseek_v41.engram.parallel import engram_head_shard_rank

    assert engram_head_shard_rank.__module__ == "vllm.models.deepseek_v41.common.engram"
