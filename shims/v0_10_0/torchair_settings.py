"""The plugin removed torchair graph mode, and torchair_graph_config with it, in favour of ACL graph."""

from typing import Any

from ascend_compat import Has, Lacks, Setting, Shim


def _decode_graphs(enabled: object) -> Any:
    """Torchair ran prefill eagerly, and each decode step as one graph."""
    from vllm.config import CUDAGraphMode

    return CUDAGraphMode.FULL_DECODE_ONLY if enabled else None


def _capture_sizes(sizes: object) -> list[int] | None:
    if not (isinstance(sizes, (list, tuple)) and all(type(size) is int and size > 0 for size in sizes)):
        raise ValueError("give a list of positive integers")
    return list(sizes) or None


def _is_decode_node(args: Any) -> bool:
    """The plugin refuses the new key anywhere else."""
    return bool(getattr(args.kv_transfer_config, "is_kv_consumer", False))


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.12.0rc1",
    when=[Lacks("vllm_ascend.ascend_config:TorchairGraphConfig")],
    actions=[
        Setting(
            "torchair_graph_config.enabled",
            argument="compilation_config.cudagraph_mode",
            convert=_decode_graphs,
            unless=["enforce_eager", "compilation_config.mode", "optimization_level"],
        ),
        Setting(
            "torchair_graph_config.graph_batch_sizes",
            argument="compilation_config.cudagraph_capture_sizes",
            convert=_capture_sizes,
            unless=[
                "cudagraph_capture_sizes",
                "cuda_graph_sizes",
                "max_cudagraph_capture_size",
                "compilation_config.max_cudagraph_capture_size",
            ],
        ),
        Setting(
            "torchair_graph_config.enable_kv_nz",
            to="enable_kv_nz",
            when=[Has("vllm_ascend.ascend_config", "enable_kv_nz")],
            only_if=_is_decode_node,
        ),
        Setting("torchair_graph_config"),
    ],
)
