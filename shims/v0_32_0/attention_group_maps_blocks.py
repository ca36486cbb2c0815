"""Attention groups now split KV blocks into kernel blocks themselves, with new fields before the builders.

The plugin passes its builders by position. Its own block table is already split, so a group must not split it
again, and a drafter must go on counting in kernel blocks.
"""

from typing import Any

from ascend_compat import Adapt, Has, Shim, Wrap


def leave_table_alone(result: None, group: Any, *args: Any, **kwargs: Any) -> None:
    group.kernel_block_size = group.kernel_block_table = group.kernel_block_offsets = None


def count_kernel_blocks(result: None, drafter: Any, *args: Any, **kwargs: Any) -> None:
    drafter.block_size = drafter.draft_attn_groups[0].get_metadata_builder().kv_cache_spec.block_size


SHIM = Shim(
    since="0.32.0",
    plugins_from="0.29.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has("vllm.v1.worker.utils:AttentionGroup.kernel_block_size")],
    actions=[
        Adapt(
            "vllm_ascend.worker.model_runner_v1:AttentionGroup",
            order=["backend", "layer_names", "kv_cache_spec", "kv_cache_group_id", "metadata_builders"],
        ),
        Wrap("vllm.v1.worker.utils:AttentionGroup.create_metadata_builders", after=leave_table_alone),
        Wrap(
            "vllm.v1.spec_decode.llm_base_proposer:SpecDecodeBaseProposer.initialize_attn_backend",
            after=count_kernel_blocks,
        ),
    ],
)
