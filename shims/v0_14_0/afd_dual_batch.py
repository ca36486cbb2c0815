"""The plugin switches dual-batch overlap off, which attention-FFN disaggregation (afd-plugin) runs on.

vLLM allows overlap only with a DeepEP back end. AFD moves its tokens through connectors of its own.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from ascend_compat import CompatError, Has, Shim, UnsupportedError, Wrap

_FIELDS = ("enable_dbo", "ubatch_size", "all2all_backend")
_STANDARD_WORKER = "vllm_ascend.worker.worker.NPUWorker"
_WORKERS = {
    "attention": "afd_plugin.v1.worker.npu.AFDNPUAttentionWorker",
    "ffn": "afd_plugin.v1.worker.npu.AFDNPUFFNWorker",
}


def _is_afd(config: Any) -> bool:
    if not (isinstance(config.additional_config, Mapping) and "afd" in config.additional_config):
        return False
    from vllm.platforms import current_platform

    return bool(current_platform.device_type == "npu")


def _overlaps(_: type, vllm_config: Any) -> bool:
    return _is_afd(vllm_config) and bool(vllm_config.parallel_config.use_ubatching)


def _would_be_rejected(config: Any) -> bool:
    accepted = config.parallel_config.all2all_backend in ("deepep_low_latency", "deepep_high_throughput")
    return _overlaps(type(config), config) and not accepted


def _worker(afd: object, resolved: str) -> str:
    # afd-plugin's default, and its older spelling
    role = afd.get("role", afd.get("afd_role", "attention")) if isinstance(afd, Mapping) else None
    if not (isinstance(role, str) and role in _WORKERS):
        raise CompatError(f'additional_config: afd needs "role": "attention" or "ffn", got {afd!r}.')
    if resolved != _STANDARD_WORKER:
        raise UnsupportedError(
            f"AFD has no worker for the 310P or for xlite, and the plugin chose {resolved}. "
            "Use an Atlas A2 or A3 without xlite_graph_config, or remove afd from additional_config."
        )
    # afd-plugin's own patch makes the same choice afterwards, and rejects a worker that is chosen already.
    patch = sys.modules.get("afd_plugin.compat.patches.config_validation")
    if hasattr(patch, "_select_afd_worker_for_auto") and getattr(
        patch, "_original_create_engine_config", None
    ):
        return resolved
    return _WORKERS[role]


def _choose_worker(post_init: Callable[[Any], None], config: Any) -> None:
    parallel = config.parallel_config
    given = {name: getattr(parallel, name) for name in (*_FIELDS, "worker_cls")}
    try:
        post_init(config)
        if given["worker_cls"] == "auto":
            parallel.worker_cls = _worker(config.additional_config["afd"], parallel.worker_cls)
    except BaseException:  # or a second attempt would take the platform's worker for the user's
        vars(parallel).update(given)
        raise


SHIM = Shim(
    since="0.14.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",  # later plugins do the same, but afd-plugin's workers are written for this one
    when=[
        Has("vllm.config.parallel:ParallelConfig.use_ubatching"),
        Has("vllm_ascend.platform", "enable_dbo = False"),
    ],
    actions=[
        Wrap(
            "vllm_ascend.platform:NPUPlatform.check_and_update_config",
            preserving=[f"vllm_config.parallel_config.{name}" for name in _FIELDS],
            only_if=_overlaps,
        ),
        Wrap(
            "vllm.config.vllm:VllmConfig.__post_init__",
            swapping={"self.parallel_config.all2all_backend": "deepep_low_latency"},
            only_if=_would_be_rejected,
        ),
        Wrap("vllm.config.vllm:VllmConfig.__post_init__", around=_choose_worker, only_if=_is_afd),
    ],
)
