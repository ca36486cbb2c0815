"""The V2 sampler asks for chosen tokens' log-probabilities, which the plugin's V2 patches do not give."""

from ascend_compat import Gate, Has, Shim

from ..shared.v2_runner import BROKEN, CODE, REFUSE_V2

SHIM = Shim(
    since="0.21.0",
    plugins_from="0.20.2rc1",
    adapted_in="0.21.0rc1",
    upstream_pr=40559,
    when=[Has("vllm.v1.worker.gpu.sample.logprob", "logprob_token_ids_state")],
    actions=[Gate("0.20.2", within="vllm_ascend.patch.worker"), REFUSE_V2],
    covers=[*CODE, "vllm.v1.worker.gpu.block_table.BlockTables"],
    broken=BROKEN,
)
