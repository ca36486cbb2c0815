import os

from tests.real import pair
from tests.real.harness import proves


@proves(
    "worker-told-if-driver",
    plugin="0.14.0rc1",
    vllm="0.15.0",
    fails_with="is_driver_worker|initialization failed",
)
def test_the_plugins_executor_starts_its_workers():
    os.environ["VLLM_WORKER_MULTIPROC_METHOD"] = "fork"
    pair.engine_config()
    from vllm_ascend.patch.platform.patch_multiproc_executor import AscendMultiprocExecutor

    engine = pair.llm(distributed_executor_backend=AscendMultiprocExecutor)
    assert engine.collective_rpc(lambda worker: worker.is_driver_worker) == [True]
    engine.llm_engine.engine_core.shutdown()
