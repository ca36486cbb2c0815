"""To find a rank's share of a context, vLLM uses the rank as a number, not as a tensor on the card."""

from ascend_compat.declare.difference import Call, Difference

_SHARES = "vllm.v1.attention.backends.utils:get_dcp_local_seq_lens"

DIFFERENCE = Difference(
    since="0.31.0",
    removed=[Call(_SHARES, ["aten.to", "aten.mul"])],
    changed=[Call(_SHARES, ["aten.sub"], arguments=["other"])],
)
