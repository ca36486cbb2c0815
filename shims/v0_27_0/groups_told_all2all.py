"""A process group is told whether to set up vLLM's all-to-all manager. The plugin dispatches without one."""

from ascend_compat import Adapt, Has, Shim

SHIM = Shim(
    since="0.27.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    upstream_pr=47288,
    when=[Has("vllm.distributed.parallel_state:GroupCoordinator.__init__", "use_all2all")],
    actions=[
        Adapt(
            "vllm_ascend.patch.worker.patch_distributed:GroupCoordinatorPatch.__init__",
            drop={"use_all2all": lambda use: True},
        )
    ],
)
