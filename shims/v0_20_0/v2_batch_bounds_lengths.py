"""Model runner V2's batch requires a bound on its sequence lengths, which the plugin's does not compute."""

from ascend_compat import Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.20.0",
    plugins_from="0.19.1rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=40654,
    when=[Has("vllm.v1.worker.gpu.input_batch:InputBatch.seq_lens_cpu_upper_bound")],
    actions=[REFUSE_V2],
    covers=CODE,
    broken=BROKEN,
)
