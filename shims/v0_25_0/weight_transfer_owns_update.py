"""A weight transfer engine now starts and finishes an update, and is built from the whole config.

The plugin's worker still starts and finishes each update, and builds its engine from the parallel config.
vLLM's own engines would never be told of either, so only the plugin's engine for HCCL is bridged.
"""

from typing import Any

from ascend_compat import Adapt, Has, Refuse, Shim, Wrap

ENGINE = "vllm.distributed.weight_transfer.base:WeightTransferEngine"
CREATE = "vllm.distributed.weight_transfer.factory:WeightTransferEngineFactory.create_engine"
HCCL = "vllm_ascend.distributed.weight_transfer.hccl_engine:HCCLWeightTransferEngine"


def create(new: Any, factory: Any, config: Any, parallel_config: Any, model: Any) -> Any:
    """The factory only hands its arguments to the engine's class."""
    return new(factory, config, parallel_config, None, model)


def construct(new: Any, engine: Any, config: Any, parallel_config: Any, model: Any) -> None:
    engine.config, engine.parallel_config, engine.model = config, parallel_config, model


def is_another_engine(factory: Any, config: Any, *others: Any) -> bool:
    return config.backend not in ("hccl", "nccl")  # the plugin registers its engine under both names


SHIM = Shim(
    since="0.25.0",
    plugins_from="0.23.0rc1",
    adapted_in="0.24.0rc1",
    upstream_pr=44353,
    when=[Has(f"{ENGINE}.start_weight_update")],
    actions=[
        Wrap(CREATE, around=create),
        Refuse(CREATE, "Weight transfer with a backend other than hccl or nccl", only_if=is_another_engine),
        Adapt(
            f"{HCCL}.__init__", order=["config", "parallel_config", "device", "model"], drop={"device": None}
        ),
        Wrap(f"{ENGINE}.__init__", around=construct),
        *(
            Refuse(f"{HCCL}.{step}_weight_update", "An update that the plugin's worker does not lead")
            for step in ("start", "finish")
        ),
    ],
    covers=[ENGINE, f"{ENGINE}.receive_weights"],
    broken=["other-weight-transfer"],
)
