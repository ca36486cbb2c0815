"""With prompt embeddings and async scheduling, drafts give wrong tokens or stop the engine.

`drafts-after-prompt-embeds` repairs this for later releases of the plugin.
"""

from ascend_compat import Option, Shim, Together

SHIM = Shim(
    since="0.10.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.23.0rc1",
    broken=[
        Together(Option("enable_prompt_embeds", True), drafter, "async-scheduling")
        for drafter in ("eagle", "mtp")
    ],
)
