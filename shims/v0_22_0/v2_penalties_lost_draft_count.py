"""The V2 sampler no longer passes the number of drafts, which the plugin's V2 penalties still require."""

from ascend_compat import Has, Lacks, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

PENALTIES = "vllm.v1.worker.gpu.sample.penalties:apply_penalties"

SHIM = Shim(
    since="0.22.0",
    plugins_from="0.21.0rc1",
    adapted_in="0.22.1rc1",
    upstream_pr=40657,
    when=[Has(PENALTIES, "expanded_local_pos"), Lacks(PENALTIES, "num_speculative_tokens")],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
