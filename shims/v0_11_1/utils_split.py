"""vllm.utils was split into a module for each topic."""

from ascend_compat import Has, Moved, Shim

HOMES = {
    "argparse_utils": "FlexibleArgumentParser SortedHelpFormatter",
    "async_utils": "collect_from_async_generator make_async merge_async_iterators",
    "cache": "LRUCache",
    "collection_utils": "LazyDict as_list chunk_list flatten_2d_lists full_groupby is_list_of",
    "counter": "AtomicCounter Counter",
    "func_utils": "get_allowed_kwarg_only_overrides identity run_once supports_kw",
    "hashing": "get_hash_fn_by_name sha256 sha256_cbor",
    "import_utils": "LazyLoader PlaceholderModule import_from_path resolve_obj_by_qualname",
    "math_utils": "cdiv next_power_of_2 round_down round_up",
    "mem_constants": "GB_bytes GiB_bytes MB_bytes MiB_bytes",
    "mem_utils": "DeviceMemoryProfiler MemorySnapshot memory_profiling",
    "network_utils": """get_distributed_init_method get_ip get_loopback_ip get_open_port get_open_ports_list
        get_open_zmq_inproc_path get_open_zmq_ipc_path get_tcp_uri is_valid_ipv6_address join_host_port
        make_zmq_path make_zmq_socket split_host_port split_zmq_path zmq_socket_ctx""",
    "platform_utils": "is_pin_memory_available is_uva_available",
    "system_utils": """decorate_logs get_mp_context kill_process_tree set_process_title set_ulimit
        update_environment_variables""",
    "torch_utils": """STR_DTYPE_TO_TORCH_DTYPE async_tensor_h2d current_stream direct_register_custom_op
        get_dtype_size get_kv_cache_torch_dtype is_torch_equal_or_newer set_default_torch_num_threads
        weak_ref_tensor weak_ref_tensors""",
}

SHIM = Shim(
    since="0.11.1",
    adapted_in="0.12.0rc1",
    when=[Has(f"vllm.utils.{home}") for home in HOMES],
    actions=[
        Moved(f"vllm.utils:{name}", to=f"vllm.utils.{home}")
        for home, names in HOMES.items()
        for name in names.split()
    ],
)
