"""A pipeline's earlier stages put off receiving the sampled tokens, where they used to post that at once.

vLLM does so because a waiting NCCL broadcast occupies part of a GPU. That changes the order of the broadcasts
and the sends between stages, and the plugin's own pair has the old order. vLLM still posts its first receive
at once, so here each receive counts as the first.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap

HANDLER = "vllm.v1.worker.gpu.pp_utils:PPHandler"


def as_the_first(handler: Any, *args: Any, **kwargs: Any) -> None:
    handler._broadcast_ready = False


SHIM = Shim(
    since="0.36.0",
    plugins_from="0.35.0rc1",
    when=[Has(HANDLER, "not self._broadcast_ready")],
    actions=[Wrap(f"{HANDLER}.receive", before=as_the_first)],
)
