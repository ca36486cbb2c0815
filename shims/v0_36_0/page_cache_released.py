"""--release-weight-page-cache drops the checkpoint's files from the host's page cache once they are loaded.

vLLM's worker does that in two methods that the plugin's worker replaces.
"""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

WORKER = "vllm_ascend.worker.worker:NPUWorker"


def wanted(worker: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(worker.load_config.release_weight_page_cache)


def release(result: None, worker: Any, *args: Any, **kwargs: Any) -> None:
    from vllm.model_executor.model_loader.weight_utils import release_checkpoint_page_cache

    release_checkpoint_page_cache()


def release_when_all_have_loaded(result: None, worker: Any) -> None:
    from vllm.distributed import get_world_group

    get_world_group().barrier()  # a slower rank would have to read the files from disk again
    release(result, worker)


SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[
        Has("vllm.config.load:LoadConfig.release_weight_page_cache"),
        Lacks(WORKER, "release_checkpoint_page_cache"),
    ],
    actions=[
        Wrap(f"{WORKER}.load_model", after=release_when_all_have_loaded, only_if=wanted),
        Wrap(f"{WORKER}.reload_weights", after=release, only_if=wanted),  # not every rank need reload
    ],
    covers=["vllm.config.load.LoadConfig.release_weight_page_cache"],
)
