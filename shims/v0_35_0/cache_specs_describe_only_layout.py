"""A cache spec now gives only a layout. How blocks are kept is up to a manager, named beside it.

The plugin tells kinds of cache by their spec's class, which still works where full attention is the only
kind. Its coordinator and planning for several kinds are left out, and a model with another kind is refused.
"""

from dataclasses import replace
from typing import Any

from ascend_compat import (
    Has,
    Moved,
    Omit,
    Refuse,
    Shim,
    Supply,
    UnsupportedError,
)

SPECS, RUNNER = "vllm.v1.kv_cache_interface", "vllm.v1.worker.gpu.model_runner"
OTHER_KINDS = "A KV cache for anything but full attention"
GONE = [
    "CircularBufferSpec",
    "CrossAttentionSpec",
    "EncoderOnlyAttentionSpec",
    "KVCacheGroupSpec",
    "SlidingWindowMLASpec",
    "SlidingWindowSpec",
    "UniformTypeKVCacheSpecs",
    "get_kv_cache_spec_kind",
]
PATCHES = ["kv_cache_coordinator", "kv_cache_utils", "mamba_block_aligned_split", "mamba_manager"]


def refuse() -> None:
    raise UnsupportedError(
        "On this vLLM, this vllm-ascend serves only models whose layers all have the same full attention. "
        "Use vllm-ascend 0.35.0rc1 or later."
    )


def spec_of_layer(layer: Any, vllm_config: Any) -> Any:
    from vllm.v1.core.single_type_kv_cache_manager import FullAttentionManager

    config = layer.get_kv_cache_config(vllm_config)
    if config is None or config.manager_cls is not FullAttentionManager:
        refuse()
    return config.spec


def specs_of_model(runner: Any) -> Any:
    from vllm_ascend.worker.v2.attn_utils import get_kv_cache_spec

    return get_kv_cache_spec(runner.vllm_config)


def layer_configs(worker: Any) -> dict[str, Any]:
    configs = worker.model_runner.get_kv_cache_layer_configs()
    return {name: replace(configs[name], spec=spec) for name, spec in worker.get_kv_cache_spec().items()}


def spec_of_group(group: Any) -> Any:
    if len(group.distinct_specs) != 1:
        refuse()
    return group.distinct_specs[0]


def blocks_per_request(spec: Any, vllm_config: Any, max_len: int) -> int:
    return int(-(-max_len // (spec.block_size * vllm_config.parallel_config.decode_context_parallel_size)))


SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{SPECS}:KVCacheLayerConfig")],
    actions=[
        Moved(f"{SPECS}:FullAttentionSpec", to=f"{SPECS}:AttentionSpec"),
        *(Refuse(f"{SPECS}:{name}", OTHER_KINDS) for name in GONE),
        Refuse(f"{RUNNER}:UniformTypeKVCacheSpecs", OTHER_KINDS),
        Moved(f"{RUNNER}:get_block_table_width", to=SPECS),
        Moved("vllm.v1.kv_cache_spec_registry", to=[]),
        Refuse("vllm.v1.kv_cache_spec_registry:KVCacheSpecRegistry", OTHER_KINDS),
        *(Omit(f"vllm_ascend.patch.platform.patch_{name}", OTHER_KINDS) for name in PATCHES),
        Supply(
            "vllm.model_executor.layers.attention_layer_base:AttentionLayerBase.get_kv_cache_spec",
            spec_of_layer,
        ),
        Supply(f"{RUNNER}:GPUModelRunner.get_kv_cache_spec", specs_of_model),
        Supply("vllm_ascend.worker.worker:NPUWorker.get_kv_cache_layer_configs", layer_configs),
        Supply(f"{SPECS}:KVCacheGroup.kv_cache_spec", property(spec_of_group)),
        Supply(f"{SPECS}:AttentionSpec.max_num_blocks_per_req", blocks_per_request),
        Supply(f"{SPECS}:MLAAttentionSpec.non_causal_multi_token_decode", False, as_field=True),
        Supply(f"{SPECS}:AttentionSpec.block_table_token_alignment", 128),
    ],
    broken=["hybrid", "sliding-window", "sparse-attention"],
)
