import sys
from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("connectors-name-loaded-groups", plugin="0.30.0rc2", vllm="0.32.0", fails_with="_kv_cache_config")
def test_mooncake_names_the_groups_that_it_loads():
    sys.modules["mooncake"] = sys.modules["mooncake.engine"] = SimpleNamespace(TransferEngine=None)
    with pair.one_rank() as config:
        from vllm.config import KVTransferConfig
        from vllm_ascend.distributed.kv_transfer.kv_p2p.mooncake_connector import MooncakeConnector

    config.kv_transfer_config = KVTransferConfig()
    connector = MooncakeConnector(config, None, small_parts.cache_config())  # with no role it opens no socket
    assert connector.get_loaded_kv_cache_group_ids(small_parts.request()) == (0,)
