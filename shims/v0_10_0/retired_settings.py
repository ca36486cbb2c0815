"""Keys of additional_config that the plugin removed. It ignored them in silence, and now rejects them."""

from ascend_compat import Has, Lacks, Setting, Shim

_CONFIG = "vllm_ascend.ascend_config"

# Each was read in the plugin's ascend_config.py, so it is retired wherever that file does not name it.
_KEYS = [
    "SLO_limits_for_dynamic_batch",
    "ascend_compilation_config.fuse_allreduce_rms",
    "c8_enable_reshape_optim",
    "chunked_prefill_for_mla",
    "dp_allreduce_on_npu",
    "dynamic_spec_config",
    "enable_async_exponential",
    "enable_context_parallel",
    "enable_flashcomm2_parallel_size",
    "enable_hamming_sparse",
    "enable_kv_tnd",
    "enable_matmul_allreduce",
    "enable_reduce_sample",
    "enable_sleep_mode_extra_cleanup",
    "finegrained_tp_config.olora_tensor_parallel_size",
    "hamming_sparse",
    "layer_sharding",
    "mix_placement",
    "multistream_dsa_preprocess",
    "multistream_overlap_gate",
    "prefill_comm_compute_overlap",
    "profiling_chunk_config",
    "scheduler_config.profiling_chunk_config",
    "sp_threshold",
    "sparse_kv_offload_config.fused_op_type",
    "weight_prefetch_config",
]
# These were read elsewhere, until the plugin came to declare every key that it takes.
_DECLARED_LATE = ["draft_window_size", "enable_dsa_cp"]

SHIM = Shim(
    since="0.10.0",
    plugins_from="0.13.0rc1",
    actions=[
        *(Setting(key, when=[Lacks(_CONFIG, key.rpartition(".")[2])]) for key in _KEYS),
        *(Setting(key, when=[Has(_CONFIG, "pydantic"), Lacks(_CONFIG, key)]) for key in _DECLARED_LATE),
    ],
)
