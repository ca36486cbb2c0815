import os
import sys
import time
from types import SimpleNamespace

from tests.real import pair
from tests.real.harness import proves


@proves(
    "nixl-abort-timeout-deleted",
    plugin="0.21.0rc1",
    vllm="0.22.1",
    fails_with="VLLM_NIXL_ABORT_REQUEST_TIMEOUT",
)
def test_mooncake_frees_a_request_after_the_variables_time():
    os.environ["VLLM_NIXL_ABORT_REQUEST_TIMEOUT"] = "70"
    sys.modules["mooncake"] = sys.modules["mooncake.engine"] = SimpleNamespace(TransferEngine=None)
    with pair.one_rank():
        from vllm_ascend.distributed.kv_transfer.kv_p2p.mooncake_hybrid_connector import KVCacheTaskTracker

    tracker = KVCacheTaskTracker()
    tracker.delayed_free_requests.update(old=time.time() - 100, young=time.time() - 10)
    assert tracker.get_and_clear_finished_requests() == {"old"}
