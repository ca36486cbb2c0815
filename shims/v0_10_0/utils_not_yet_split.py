"""Until 0.11.1, what is now in vllm.utils.torch_utils and its siblings was in vllm.utils itself."""

from ascend_compat import Lacks, Moved, Shim

MODULES = [
    f"vllm.utils.{name}"
    for name in (
        "argparse_utils",
        "async_utils",
        "cache",
        "collection_utils",
        "counter",
        "func_utils",
        "hashing",
        "import_utils",
        "math_utils",
        "mem_constants",
        "mem_utils",
        "network_utils",
        "platform_utils",
        "system_utils",
        "torch_utils",
    )
]

SHIM = Shim(
    since="0.10.0",
    until="0.11.1",
    plugins_from="0.12.0rc1",
    when=[Lacks(module) for module in MODULES],
    actions=[Moved(module, to="vllm.utils") for module in MODULES],
)
