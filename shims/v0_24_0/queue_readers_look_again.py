"""The plugin makes a reader of shared memory look again after a lost wake-up, but only on vLLM 0.23.0.

vLLM itself does so from 0.27.0. Before that, an idle worker could wait for ever.
"""

import importlib

from ascend_compat import Has, Lacks, Run, Shim

PATCH = "vllm_ascend.patch.platform.patch_shm_broadcast"

SHIM = Shim(
    since="0.24.0",
    until="0.27.0",
    plugins_from="0.23.0",
    adapted_in="0.24.0rc1",
    when=[
        Has("vllm.v1.core.sched.scheduler:Scheduler.schedule", "throttle_prefills"),
        Lacks("vllm.distributed.device_communicators.shm_broadcast", "RECHECK_INTERVAL"),
        Has(PATCH),
    ],
    actions=[Run("vllm_ascend.patch.platform", lambda: importlib.import_module(PATCH))],
    covers=[PATCH],
)
