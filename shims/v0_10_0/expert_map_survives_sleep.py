"""The plugin's MoE layers keep their maps of experts in plain attributes, in the memory of the weights.

Sleep at level 2 releases that memory and restores only buffers, and no checkpoint holds the maps. With expert
parallelism, each rank would wake with a wrong one.
"""

from typing import Any

from ascend_compat import Shim, Wrap

WORKER = "vllm_ascend.worker.worker:NPUWorker"
TABLES = ("_expert_map", "_ascend_expert_map", "log2phy", "moe_load", "load_counter")


def save_tables(worker: Any, level: int = 1) -> None:
    if level == 2:
        tables = (vars(layer).get(name) for layer in worker.get_model().modules() for name in TABLES)
        worker._saved_expert_tables = [(table, table.cpu().clone()) for table in tables if table is not None]


def restore_tables(result: None, worker: Any, tags: list[str] | None = None) -> None:
    if tags is None or "weights" in tags:
        for table, saved in vars(worker).pop("_saved_expert_tables", ()):
            table.data.copy_(saved)


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.35.0rc1",
    actions=[Wrap(f"{WORKER}.sleep", before=save_tables), Wrap(f"{WORKER}.wake_up", after=restore_tables)],
)
