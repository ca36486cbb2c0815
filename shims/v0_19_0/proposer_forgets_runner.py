"""The EAGLE proposer no longer keeps its model runner, which the plugin's subclass uses throughout."""

from typing import Any

from ascend_compat import Has, Lacks, Shim, Wrap

EAGLE = "vllm.v1.spec_decode.eagle"


def _keep_runner(self: Any, vllm_config: Any, device: Any, runner: Any = None) -> None:
    self.runner = runner


SHIM = Shim(
    since="0.19.0",
    until="0.34.0",
    adapted_in="0.19.1rc1",
    upstream_pr=32951,
    when=[Has(f"{EAGLE}:EagleProposer"), Lacks(EAGLE, "self.runner = runner")],
    actions=[Wrap(f"{EAGLE}:EagleProposer.__init__", before=_keep_runner)],
    covers=[f"{EAGLE}.EagleProposer.runner"],
)
