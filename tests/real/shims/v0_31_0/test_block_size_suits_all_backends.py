from tests.real import pair
from tests.real.harness import on_pair, proves


@on_pair(plugin="0.30.0rc2", vllm="0.30.0")
@proves("block-size-suits-all-backends", plugin="0.30.0rc2", vllm="0.31.0", fails_with="4096")
def test_deepseek_v4_gets_the_block_size_of_its_native_pair():
    options = {"dtype": "bfloat16", "num_gpu_blocks_override": 256, "distributed_executor_backend": "mp"}
    engine = pair.llm("deepseek-v4", block_size=None, **options)
    assert engine.collective_rpc(lambda worker: worker.vllm_config.cache_config.block_size) == [32]
