"""A second engine starts, and fetches its weights from the running one in place of the disk."""

from __future__ import annotations

import threading
from pathlib import Path

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import Output, Trial


def run(trial: Trial) -> list[Output]:
    from ascend_compat.verify.inside import peer

    # A fetch that fails falls back on the disk without an error, so the running engine gets other weights.
    other = trial.models / "adapter" / "float"
    _load(trial, other)
    outputs = trial.greedy()
    source = {"device_id": 0, "sources": [_address_of_server()]}
    with peer.peer_of(trial, load_format="netloader", model_loader_extra_config={"SOURCE": [source]}) as ask:
        outputs += ask(Trial.greedy)
    _load(trial, trial.models / FEATURE.model)
    return [{**output, "weights": str(other)} for output in outputs]


def _load(trial: Trial, folder: Path) -> None:
    from safetensors.torch import load_file

    trial.llm.apply_model(lambda model: model.load_weights(load_file(folder / "model.safetensors").items()))
    trial.llm.reset_prefix_cache()


def _address_of_server() -> str:
    """The loader has chosen a free port, and only its thread still refers to the server."""
    (thread,) = (each for each in threading.enumerate() if "elastic_client_handler" in each.name)
    server = vars(thread)["_target"].__self__
    return f"{server.addr}:{server.port}"


FEATURE = Feature(
    flag="--load-format netloader",
    in_use=lambda config: config.load_config.load_format == "netloader",
    code=r"model_loader",
    model="qwen3",
    engine={"load_format": "netloader"},
    pack="new-weights",
    run=run,
)
