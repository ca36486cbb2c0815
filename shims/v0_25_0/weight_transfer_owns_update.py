"""A weight transfer engine now starts, loads and finishes an update, which the plugin's worker did."""

from ascend_compat import Has, Refuse, Shim

ENGINE = "vllm.distributed.weight_transfer.base:WeightTransferEngine"
FACTORY = "vllm.distributed.weight_transfer.factory:WeightTransferEngineFactory"

SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=44353,
    when=[Has(f"{ENGINE}.start_weight_update")],
    actions=[Refuse(f"{FACTORY}.create_engine", "Weight transfer from a trainer (weight_transfer_config)")],
    covers=[ENGINE, f"{ENGINE}.receive_weights", f"{FACTORY}.create_engine"],
    broken=["weight-transfer", "other-weight-transfer"],
)
