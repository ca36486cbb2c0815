"""Workers are sent a prefix for the profiler's trace files. The plugin names its traces at start-up."""

from ascend_compat import Adapt, Has, Lacks, Shim

PLUGINS = "vllm_ascend.worker.worker:NPUWorker.profile"

SHIM = Shim(
    since="0.17.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=33198,
    when=[
        Has("vllm.v1.executor.abstract:Executor.profile", "profile_prefix"),
        Lacks(PLUGINS, "profile_prefix"),
    ],
    actions=[
        Adapt(
            PLUGINS,
            order=["is_start", "profile_prefix"],
            drop={"profile_prefix": None},
            feature="Naming a trace",
        )
    ],
)
