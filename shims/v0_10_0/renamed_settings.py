"""Keys of additional_config that the plugin renamed. Each probe finds the releases that need the new name."""

from typing import Any

from ascend_compat import Has, Lacks, Setting, Shim

_CONFIG = "vllm_ascend.ascend_config"
_SPLIT_C8 = ["enable_sparse_sfa_c8", "enable_sparse_li_c8"]
_WHOLE_C8 = [Has(_CONFIG, "enable_sparse_c8")]
_NPUGRAPH = {
    "enable": "enable_npugraph_ex",
    "enable_static_kernel": "enable_static_kernel",
    "fuse_allreduce_rms": "fuse_allreduce_rms",
    "fuse_norm_quant": "fuse_norm_quant",
    "fuse_qknorm_rope": "fuse_qknorm_rope",
}
_NPUGRAPH_MERGED = [Has(f"{_CONFIG}:AscendCompilationConfig", "enable_npugraph_ex")]


def _dump_is_path(args: Any) -> bool:
    """The key came back, for the configuration itself."""
    return isinstance(args.additional_config["dump_config"], str)


def _both_c8(args: Any) -> bool:
    on = args.additional_config.get
    return bool(on("enable_sparse_c8") or all(map(on, _SPLIT_C8)))


def _in_rl_mode(args: Any) -> bool:
    """The new key needs RL mode, which is the user's to switch on: it opens the server's debug endpoints."""
    section = args.additional_config.get("rl_config")
    return isinstance(section, dict) and bool(section.get("enabled"))


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.11.0rc0",
    actions=[
        Setting(
            "torchair_graph_config.enable_multistream_moe",
            to="multistream_overlap_shared_expert",
            when=[Lacks(_CONFIG, "enable_multistream_moe")],
        ),
        Setting(
            "enable_prefetch", to="weight_prefetch_config.enabled", when=[Lacks(_CONFIG, "enable_prefetch")]
        ),
        *(
            Setting(key, to=f"finegrained_tp_config.{key}", when=[Has(f"{_CONFIG}:FinegrainedTPConfig")])
            for key in ("lmhead_tensor_parallel_size", "oproj_tensor_parallel_size")
        ),
        Setting(
            "kv_cache_dtype",
            argument="kv_cache_dtype",
            when=[Lacks("vllm_ascend.platform", '"kv_cache_dtype", None')],
        ),
        Setting(
            "dump_config",
            to="dump_config_path",
            when=[Lacks(f"{_CONFIG}:DumpConfig"), Has(_CONFIG, "dump_config_path")],
            only_if=_dump_is_path,
        ),
        Setting(
            "enable_npugraph_ex", to="npugraph_ex_config.enable", when=[Has(f"{_CONFIG}:NpugraphExConfig")]
        ),
        Setting(
            "enable_npugraph_ex", to="ascend_compilation_config.enable_npugraph_ex", when=_NPUGRAPH_MERGED
        ),
        *(
            Setting(f"npugraph_ex_config.{old}", to=f"ascend_compilation_config.{new}", when=_NPUGRAPH_MERGED)
            for old, new in _NPUGRAPH.items()
        ),
        Setting("npugraph_ex_config", when=_NPUGRAPH_MERGED),
        Setting(
            "sp_threshold",
            argument="compilation_config.pass_config.sp_min_token_num",
            when=[Has("vllm_ascend.platform", "sp_min_token_num")],
        ),
        # Split in 0.23.0, whole in 0.24.0 and 0.25.1, and split again from 0.26.0.
        Setting("enable_sparse_c8", to=_SPLIT_C8, when=[Has(_CONFIG, "enable_sparse_li_c8")]),
        *(Setting(key, to="enable_sparse_c8", when=_WHOLE_C8, only_if=_both_c8) for key in _SPLIT_C8),
        *(Setting(key, when=_WHOLE_C8) for key in _SPLIT_C8),
        Setting(
            "enable_sleep_mode_extra_cleanup",
            to="rl_config.sleep_mode_extra_cleanup",
            when=[Has(f"{_CONFIG}:RlConfig")],
            only_if=_in_rl_mode,
        ),
        Setting(
            "enable_mc2_hierarchy_comm",
            to="mc2_comm_alg",
            convert=lambda enabled: "hierarchy" if enabled else None,
            when=[Has(_CONFIG, "mc2_comm_alg"), Lacks(_CONFIG, "enable_mc2_hierarchy_comm")],
        ),
    ],
)
