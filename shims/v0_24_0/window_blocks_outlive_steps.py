"""The plugin keeps a sliding window's blocks until the steps that read them end, but only on vLLM 0.23.0.

vLLM itself does so from 0.26.0. Before that, a block could be freed and refilled under a step in flight. The
same patch counts `num_in_flight_tokens`, which the plugin's recompute scheduler reads on every vLLM.
"""

import importlib

from ascend_compat import Has, Lacks, Run, Shim

PATCH = "vllm_ascend.patch.platform.patch_async_swa_kv_lifetime"

SHIM = Shim(
    since="0.24.0",
    until="0.26.0",
    plugins_from="0.23.0",
    adapted_in="0.24.0rc1",
    upstream_pr=47728,
    when=[
        Has("vllm.v1.core.sched.scheduler:Scheduler.schedule", "throttle_prefills"),
        Lacks("vllm.v1.request", "num_in_flight_tokens"),
        Has(PATCH),
    ],
    # Where the plugin's gate stands: before its own scheduler takes the place of the one that this patches.
    actions=[
        Run(
            "vllm_ascend.patch.platform.patch_glm_tool_call_streaming", lambda: importlib.import_module(PATCH)
        )
    ],
    covers=[PATCH],
)
