"""Starts one engine, and runs features in it. Running this module is a user's `import ascend_compat`."""

from __future__ import annotations

import json
import os
import sys
import tempfile
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import NotShown, Output, Trial, WrongOutput
from ascend_compat.resolve.features import feature
from ascend_compat.verify.inside import cluster, network, peers
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.script import Script
from ascend_compat.verify.inside.server import Server


def prove(launcher: str, engine: dict[str, Any], models: str | None, features: list[str]) -> dict[str, Any]:
    """A record for each feature, up to the first that crashes. That gets None, and its error is logged."""
    if launcher == "cluster":
        cluster.start()
    engine["worker_extension_cls"] = "ascend_compat.verify.inside.witness.Witness"
    if "ASCEND_COMPAT_STANDIN_CHIP" in os.environ:  # on real cards, every rank is real
        engine = peers.simulated(engine)
    trial = (Server if launcher == "server" else Script)(Path(models) if models else None, engine)
    records: dict[str, Any] = {}
    for id in features:
        try:
            records[id] = witnessed(trial, partial(feature(id).run, trial))
        except Exception:  # anything that vLLM or the plugin raises
            traceback.print_exc()
            return {**records, id: None}
    return records


def witnessed(trial: Trial, run: Callable[[], list[Output]]) -> dict[str, Any]:
    trial.facts = {}
    trial.on_workers("start_witness")
    record: dict[str, Any]
    try:
        record = {"outputs": run(), "facts": trial.facts}
    except NotShown as error:
        record = {"not_shown": str(error)}
    except WrongOutput as error:
        record = {"wrong_output": str(error)}
    folder = tempfile.mkdtemp()
    trial.on_workers("end_witness", folder)
    return {**record, "workers": [json.loads(file.read_bytes()) for file in Path(folder).iterdir()]}


if __name__ == "__main__":
    if json.loads(Path(sys.argv[1]).read_bytes())["launcher"] == "cluster":
        network.isolate()  # before `main` starts a thread
    main(prove)
