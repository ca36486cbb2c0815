"""The index of a hybrid model's last state block is clamped into a new tensor, and no longer in place."""

from ascend_compat.declare.difference import Call, Difference

TABLE = "vllm.v1.attention.backends.utils:mamba_get_block_table_tensor"

DIFFERENCE = Difference(
    since="0.33.0", added=[Call(TABLE, ["aten.clamp"])], removed=[Call(TABLE, ["aten.clamp_"])]
)
