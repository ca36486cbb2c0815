"""Attention is captured too, and its lengths are updated for each replay."""

from ascend_compat.declare.feature import Feature

FEATURE = Feature(
    flag="a FULL cudagraph_mode in --compilation-config",
    in_use=lambda config: "FULL" in str(config.compilation_config.cudagraph_mode),
    engine={"compilation_config": {"cudagraph_mode": "FULL_DECODE_ONLY"}},
    pack="decode-node",
    evidence=[r"torch_npu\..*graphs:replay", r"torch_npu\..*graphs:graph_task_update_begin"],
)
