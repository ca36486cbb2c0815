"""The index that puts a split prefill in order has room for a padded batch, and only its tokens are set.

The rest holds whatever the host's memory held, so no two launches copy the same numbers to
the card. The plugin reads only the entries that are set, and that call is compared.
"""

from ascend_compat.declare.difference import Call, Difference

DIFFERENCE = Difference(
    since=None,
    changed=[Call("vllm.v1.worker.gpu.pcp_manager:_build_batch_layout", ["aten.to"], ["self.values"])],
)
