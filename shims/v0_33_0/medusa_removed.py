"""Medusa drafts were removed. The plugin's runner imports its own Medusa proposer at every launch."""

from ascend_compat import Lacks, Moved, Option, Refuse, Shim

MODULE = "vllm.v1.spec_decode.medusa"

SHIM = Shim(
    since="0.33.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Lacks(MODULE)],
    actions=[Moved(MODULE, to=[]), Refuse(f"{MODULE}:MedusaProposer", "Medusa")],
    broken=[Option("speculative_config.method", "medusa")],
)
