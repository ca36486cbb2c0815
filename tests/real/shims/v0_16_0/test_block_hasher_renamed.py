import pickle
from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("block-hasher-renamed", plugin="0.15.0rc1", vllm="0.16.0", fails_with="pickle|local object")
def test_the_offload_connector_sends_a_request_without_its_hasher():
    pair.engine_config()
    from vllm_ascend.distributed.kv_transfer.kv_pool.cpu_offload import cpu_offload_connector

    connector = object.__new__(cpu_offload_connector.CPUOffloadingConnectorScheduler)
    server = SimpleNamespace(call=lambda _, request: (pickle.loads(pickle.dumps(request)).num_tokens, False))
    vars(connector).update(zmq_rpc_client=server, swap_in_threshold=0)
    connector.num_gpu_computed_tokens, connector.num_cpu_computed_tokens = {}, {}
    request = small_parts.request(block_hasher=lambda _: [])
    assert connector.get_num_new_matched_tokens(request, 0) == (10, False)
