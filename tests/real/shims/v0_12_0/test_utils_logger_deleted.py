from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("utils-logger-deleted", plugin="0.11.0", vllm="0.12.0", fails_with="cannot import name 'logger'")
def test_the_borrowed_logger_is_one_of_vllms():
    logger = torchair_parts.plugin_module("distributed.mooncake.config_data").logger
    assert logger.name.startswith("vllm.") and callable(logger.warning_once)
