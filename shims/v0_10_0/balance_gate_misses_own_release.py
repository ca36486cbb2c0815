"""The plugin was released for vLLM 0.14.1, but loads its balance scheduler only on 0.14.0.

Elsewhere VLLM_ASCEND_BALANCE_SCHEDULING does nothing. That includes 0.14.0 under our own correction of the
gates, which answers for a patch release as for the plugin's own.
"""

from ascend_compat import Gate, Has, Shim

PATCHES = "vllm_ascend.patch.platform"

SHIM = Shim(
    since="0.10.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.15.0rc1",
    when=[Has(PATCHES, 'VLLM_ASCEND_BALANCE_SCHEDULING and vllm_version_is("0.14.0")')],
    actions=[Gate("0.14.0", within=PATCHES)],
)
