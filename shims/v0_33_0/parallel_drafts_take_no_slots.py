"""The scheduler no longer keeps room in a batch for the drafts of DFlash and DSpark.

The plugin's drafters were written for batches that leave that room, so they still get them.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

SLOTS = "vllm.config.speculative:SpeculativeConfig.max_num_new_slots_for_drafting"


def with_room_for_drafts(slots: int, config: Any) -> Any:
    if config.use_dflash():
        return config.num_speculative_tokens
    return config.num_speculative_tokens - 1 if config.use_dspark() else slots


SHIM = Shim(
    since="0.33.0",
    until="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(SLOTS, "self.use_dspark()")],
    actions=[Wrap(SLOTS, after=with_room_for_drafts)],
)
