"""MedusaProposer loads its model through spec_config, set in a constructor that the plugin's class skips."""

from ascend_compat import Has, Renamed, Shim

SHIM = Shim(
    since="0.16.0",
    until="0.33.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.16.0rc1",
    upstream_pr=33282,
    when=[Has("vllm.v1.spec_decode.medusa:MedusaProposer", "self.spec_config")],
    actions=[
        Renamed("vllm.v1.spec_decode.medusa:MedusaProposer.spec_config", to="vllm_config.speculative_config")
    ],
)
