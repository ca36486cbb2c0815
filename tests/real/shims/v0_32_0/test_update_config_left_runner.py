import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("update-config-left-runner", plugin="0.30.0rc2", vllm="0.32.0", fails_with="update_config")
def test_a_load_format_can_be_overridden():
    worker = pair.worker()
    worker.update_config({"load_config": {"load_format": "dummy"}})
    assert (
        worker.model_runner.load_config.load_format == worker.vllm_config.load_config.load_format == "dummy"
    )
    with pytest.raises(ValueError, match="cache_config"):
        worker.update_config({"cache_config": {}})
