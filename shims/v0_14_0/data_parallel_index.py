"""Each engine process must learn its data_parallel_index. The plugin's copy of its entry point sets none."""

import os
from typing import Any

from ascend_compat import Has, Refuse, Shim

FEATURE = "data parallelism (unless SHM_BARRIER=false)"


def _starts_engines_itself(cls: type, vllm_config: Any) -> bool:
    patched = os.getenv("SHM_BARRIER", "true").lower() in ("true", "1")
    return patched and vllm_config.parallel_config.data_parallel_size > 1


SHIM = Shim(
    since="0.14.0",
    plugins_from="0.13.0",
    adapted_in="0.14.0rc1",
    upstream_pr=30739,
    when=[Has("vllm.config.parallel", "data_parallel_index"), Has("vllm_ascend.patch.platform.patch_core")],
    actions=[
        Refuse("vllm_ascend.platform:NPUPlatform.check_and_update_config", FEATURE, _starts_engines_itself)
    ],
    broken=["data-parallel"],
)
