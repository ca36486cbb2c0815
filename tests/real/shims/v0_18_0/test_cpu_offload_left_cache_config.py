import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("cpu-offload-left-cache-config", plugin="0.17.0rc1", vllm="0.18.0", fails_with="cpu_offload_gb")
def test_the_input_batch_is_rebuilt_unless_weights_are_offloaded():
    runner = pair.worker().model_runner
    runner.cache_config.block_size = 64
    first = runner.input_batch
    runner.may_reinitialize_input_batch(runner.kv_cache_config)
    assert runner.input_batch is not first
    runner.offload_config.uva.cpu_offload_gb = 1
    with pytest.raises(AssertionError, match="CPU weight offloading"):
        runner.may_reinitialize_input_batch(runner.kv_cache_config)
