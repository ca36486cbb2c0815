"""Most models renamed the method that names the layers whose hidden states EAGLE-3 reads."""

from ascend_compat import Has, Renamed, Shim

INTERFACE = "vllm.model_executor.models.interfaces:SupportsEagle3"
NEW = "get_eagle3_default_aux_hidden_state_layers"

SHIM = Shim(
    since="0.18.0",
    adapted_in="0.18.0rc1",
    upstream_pr=36063,
    when=[Has(f"{INTERFACE}.{NEW}")],
    actions=[Renamed(f"{INTERFACE}.get_eagle3_aux_hidden_state_layers", to=NEW)],
)
