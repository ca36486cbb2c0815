"""With DFlash and DSpark, the last block of a cached prefix is now used, where it was computed again.

That rests on how vLLM's own drafters fill their cache. The plugin has its own, so the block is still dropped.
"""

from ascend_compat import Has, Shim, Wrap

NEEDS_DROP = "vllm.config.speculative:SpeculativeConfig.needs_eagle_block_drop"

SHIM = Shim(
    since="0.33.0",
    until="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(NEEDS_DROP)],
    actions=[Wrap(NEEDS_DROP, after=lambda needed, config: config.use_eagle())],
)
