"""Qwen3-Next gives wrong output where a rank holds only one key head of its linear attention.

vLLM then hands over the two gate inputs as views into one tensor. The plugin's gating kernel ignores strides,
so in a prefill every token after the first gets another's gates. With more heads, vLLM's reshape copies them.
"""

from typing import Any

from ascend_compat import Adapt, Has, Shim

LAYER = "vllm_ascend.patch.worker.patch_qwen3_next"


def contiguous(tensor: Any) -> Any:
    return tensor.contiguous()


SHIM = Shim(
    since="0.10.0",
    plugins_from="0.13.0rc1",
    adapted_in="0.16.0rc1",
    when=[Has(LAYER, "self.fix_query_key_value_ordering("), Has(LAYER, "fused_gdn_gating_patch(")],
    actions=[
        Adapt(
            "vllm_ascend.ops.triton.fused_gdn_gating:fused_gdn_gating_patch",
            convert={"a": contiguous, "b": contiguous},
        )
    ],
)
