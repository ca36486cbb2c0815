"""The compiler's sequence-parallel pass was removed, with its flag and its rounding of graph sizes.

The plugin's own sequence parallelism remains. It rounds the sizes itself and passes a parallel size of 1;
any other size it passes went unused, because the flag was off.
"""

from typing import Any

from ascend_compat import Adapt, Has, Lacks, Shim, Supply

CONFIG = "vllm.config.compilation:CompilationConfig"


def divisible_sizes(config: Any, possible_sizes: list[int]) -> list[int]:
    ranks = config.parallel_config.tensor_parallel_size
    return [size for size in possible_sizes if not size % ranks]


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[
        Has("vllm.config.compilation:PassConfig", "fuse_norm_quant"),
        Lacks("vllm.config.compilation:PassConfig", "enable_s"),
        Has("vllm.config.vllm:VllmConfig.aux_output_config"),
    ],
    actions=[
        Supply("vllm.config.compilation:PassConfig.enable_sp", False),
        Supply("vllm.config.vllm:VllmConfig.update_sizes_for_sequence_parallelism", divisible_sizes),
        Adapt(f"{CONFIG}.resolve_cudagraph_mode_and_sizes", drop={"tensor_parallel_size": lambda size: True}),
        Adapt(
            f"{CONFIG}.adjust_cudagraph_sizes_for_spec_decode",
            order=["uniform_decode_query_len", "tensor_parallel_size"],
            drop={"tensor_parallel_size": 1},
            once_imported="vllm_ascend.worker.model_runner_v1",
        ),
    ],
)
