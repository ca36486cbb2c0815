"""VLLM_NIXL_ABORT_REQUEST_TIMEOUT left vllm.envs, and the plugin's hybrid Mooncake connector reads it."""

import os

from ascend_compat import Has, Lacks, Shim, Supply

NAME = "VLLM_NIXL_ABORT_REQUEST_TIMEOUT"

SHIM = Shim(
    since="0.22.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.22.1rc1",
    upstream_pr=41383,
    when=[
        Lacks("vllm.envs", NAME),
        Has("vllm_ascend.distributed.kv_transfer.kv_p2p.mooncake_hybrid_connector", NAME),
    ],
    actions=[Supply(f"vllm.envs:{NAME}", build=lambda: int(os.environ.get(NAME, "480")))],
)
