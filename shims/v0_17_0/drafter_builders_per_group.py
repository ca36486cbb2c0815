"""The EAGLE proposer's one metadata builder became one per group, which the plugin never sets up."""

from typing import Any

from ascend_compat import Has, Shim, Supply

PROPOSER = "vllm.v1.spec_decode.eagle:SpecDecodeBaseProposer"


def _runners_builder(self: Any) -> Any:
    groups = (group for groups in self.runner.attn_groups for group in groups)
    return next(
        group for group in groups if self.attn_layer_names[0] in group.layer_names
    ).get_metadata_builder()


SHIM = Shim(
    since="0.17.0",
    until="0.20.0",
    adapted_in="0.17.0rc1",
    upstream_pr=34552,
    when=[Has(PROPOSER, "draft_attn_groups")],
    actions=[
        Supply(f"{PROPOSER}.attn_metadata_builder", None),
        Supply(f"{PROPOSER}._get_attention_metadata_builder", _runners_builder),
    ],
    covers=[
        "vllm.v1.spec_decode.eagle.EagleProposer.attn_metadata_builder",
        "vllm.v1.spec_decode.eagle.EagleProposer._get_attention_metadata_builder",
    ],
)
