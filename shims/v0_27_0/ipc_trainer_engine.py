"""Sending weights over IPC moved to an engine for the trainer, with other arguments than the plugin's."""

from typing import Any

from ascend_compat import Has, Option, Refuse, Shim

MODULE = "vllm.distributed.weight_transfer.ipc_engine"


def over_ipc(factory: Any, config: Any, *args: Any, **kwargs: Any) -> bool:
    return bool(config.backend.endswith("ipc"))


SHIM = Shim(
    since="0.27.0",
    plugins_from="0.24.0rc1",
    adapted_in="0.27.1rc1",
    when=[Has(f"{MODULE}:IPCTrainerWeightTransferEngine")],
    actions=[
        Refuse(
            "vllm.distributed.weight_transfer.factory:WeightTransferEngineFactory.create_engine",
            "Weight transfer over IPC",
            only_if=over_ipc,
        )
    ],
    covers=[f"{MODULE}.IPCTrainerSendWeightsArgs", f"{MODULE}.IPCWeightTransferUpdateInfo"],
    broken=[Option("weight_transfer_config.backend", "ipc", "npu_ipc")],
)
