import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves(
    "encoder-width-measured", plugin="0.30.0rc2", vllm="0.32.0", fails_with="_get_encoder_cache_hidden_dim"
)
def test_the_memcache_encoder_connector_imports_and_is_refused():
    with pair.one_rank() as config:
        from vllm.config import ECTransferConfig
        from vllm_ascend.distributed.ec_transfer import ec_memcache_connector as module

    module.MemcacheBackend = lambda parallel: None  # it would connect to Huawei's store
    config.ec_transfer_config = ECTransferConfig()
    with pytest.raises(UnsupportedError, match="Memcache"):
        module.ECMemcacheConnector(config, module.ECConnectorRole.WORKER)
