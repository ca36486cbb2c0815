"""On an Atlas 310P the plugin ignores a model's sliding window, so a longer text gets wrong output.

This chip has its own attention, which never reads the window. A context within the window is right. Earlier
releases have the fault on every chip, and window-ignored-in-prefill refuses it there.
"""

from ascend_compat import Has, Lacks, Shim, Together

ATTENTION = "vllm_ascend._310p.attention.attention_v1"

SHIM = Shim(
    since="0.10.0",
    plugins_from="0.20.2rc1",
    when=[
        Has(f"{ATTENTION}:AscendAttentionBackendImpl310.forward_impl"),
        Lacks(ATTENTION, "sliding_window"),
    ],
    broken=[Together("atlas-310p", "past-the-window")],
)
