"""A process group keeps its CPU timeout, in a constructor that the plugin replaces. It sets none."""

from ascend_compat import Has, Shim, Supply

SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.distributed.parallel_state:GroupCoordinator", "self.cpu_timeout")],
    actions=[Supply("vllm_ascend.patch.worker.patch_distributed:GroupCoordinatorPatch.cpu_timeout", None)],
)
