"""The plugin loads its balance scheduler only on vLLM 0.13.0, so VLLM_ASCEND_BALANCE_SCHEDULING does nothing.

The scheduler comes with the plugin's copy of the engine's entry point, which sets no data_parallel_index, so
it cannot be loaded here either. With one replica there is nothing to balance.
"""

from ascend_compat import Has, Shim, Together

SHIM = Shim(
    since="0.14.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.14.0rc1",
    when=[
        Has("vllm.config.parallel", "data_parallel_index"),
        Has("vllm_ascend.patch.platform", "VLLM_ASCEND_BALANCE_SCHEDULING and vllm_version_is('0.13.0')"),
    ],
    broken=[Together("balance-scheduler", "data-parallel")],
)
