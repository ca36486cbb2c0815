import os

from tests.real import pair
from tests.real.harness import proves


@proves(
    "batch-invariance-is-a-variable", plugin="0.18.0", vllm="0.19.1", fails_with="vllm_is_batch_invariant"
)
def test_the_plugins_config_follows_the_variable():
    config = pair.engine_config(additional_config={"enable_async_exponential": True})
    from vllm_ascend.ascend_config import AscendConfig

    assert AscendConfig(config).enable_async_exponential
    os.environ["VLLM_BATCH_INVARIANT"] = "1"
    assert not AscendConfig(config).enable_async_exponential
