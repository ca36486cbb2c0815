"""MedusaProposer.propose is told how many tokens to draft."""

from collections.abc import Callable
from typing import Any

from ascend_compat import Has, Shim, Wrap

PROPOSE = "vllm.v1.spec_decode.medusa:MedusaProposer.propose"


def one_for_each_head(propose: Callable[..., Any], self: Any, *args: Any, **kwargs: Any) -> Any:
    if not args:
        kwargs.setdefault("num_speculative_tokens", self.num_speculative_tokens)
    return propose(self, *args, **kwargs)


SHIM = Shim(
    since="0.24.0",
    until="0.33.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=32374,
    when=[Has(PROPOSE, "num_speculative_tokens: int")],
    actions=[Wrap(PROPOSE, around=one_for_each_head)],
    covers=[f"{PROPOSE}.num_speculative_tokens"],
)
