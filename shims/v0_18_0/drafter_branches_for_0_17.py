"""Off vLLM 0.17.0 the plugin's drafter takes branches written for 0.16.0, which need a deleted builder."""

from ascend_compat import Gate, Has, Shim

SHIM = Shim(
    since="0.18.0",
    plugins_from="0.17.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=34552,
    when=[
        Has("vllm.platforms.interface:Platform.update_block_size_for_backend"),
        Has("vllm_ascend.spec_decode.eagle_proposer", "self.attn_metadata_builder"),
    ],
    actions=[Gate("0.17.0")],
)
