from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("ipc-trainer-engine", plugin="0.26.0rc1", vllm="0.27.1", fails_with="IPCTrainerSendWeightsArgs")
def test_weight_transfer_over_ipc_is_refused():
    with pair.one_rank() as config:
        from vllm.distributed.weight_transfer.factory import WeightTransferEngineFactory

        with pytest.raises(UnsupportedError, match="over IPC"):
            WeightTransferEngineFactory.create_engine(SimpleNamespace(backend="npu_ipc"), config, "cpu", None)
