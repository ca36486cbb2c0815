from tests.real import pair
from tests.real.harness import proves


@proves(
    "worker-gets-one-pipe-end",
    plugin="0.17.0rc1",
    vllm="0.18.0",
    fails_with="WorkerProc initialization failed",
)
def test_the_eplb_executor_starts_its_worker():
    import os

    os.environ.update(EXPERT_MAP_RECORD="true", VLLM_WORKER_MULTIPROC_METHOD="fork")
    config = pair.engine_config(distributed_executor_backend="mp")
    from vllm_ascend.patch.platform.patch_multiproc_executor import AscendMultiprocExecutor

    executor = AscendMultiprocExecutor(config)
    assert "generate" in executor.supported_tasks
    executor.shutdown()
