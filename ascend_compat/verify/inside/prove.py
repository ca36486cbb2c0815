"""Starts one engine, and takes a plan's steps. Running this module is a user's `import ascend_compat`."""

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
from ascend_compat.verify.inside.rehearse import Rehearsal
from ascend_compat.verify.inside.script import Script
from ascend_compat.verify.inside.server import Server


def prove(kind: str, engine: dict[str, Any], steps: list[str], options: dict[str, Any]) -> dict[str, Any]:
    """A record for each step, up to the first that crashes. That gets None, and its error is logged."""
    if kind == "cluster":
        cluster.start()
    engine["worker_extension_cls"] = "ascend_compat.verify.inside.witness.Witness"
    if "_ASCEND_COMPAT_CHIP" in os.environ:  # on real cards, every rank is real
        engine = peers.simulated(engine)
    trial: Trial
    runs: dict[str, Callable[[], list[Output]]]
    if kind == "command":
        trial = Rehearsal(engine, **options)
        runs = dict.fromkeys(steps, trial.send_requests)
    else:
        models = Path(options["models"]) if options["models"] else None
        trial = (Server if kind == "server" else Script)(models, engine)
        runs = {id: partial(feature(id).run, trial) for id in steps}
    records: dict[str, Any] = {}
    for step, run in runs.items():
        try:
            records[step] = witnessed(trial, run)
        except Exception:  # anything that vLLM or the plugin raises
            traceback.print_exc()
            return {**records, step: None}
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
    workers = [json.loads(file.read_bytes()) for file in Path(folder).iterdir()]
    return {**record, "workers": sorted(workers, key=lambda worker: worker["rank"])}


if __name__ == "__main__":
    if json.loads(Path(sys.argv[1]).read_bytes())["kind"] == "cluster":
        network.isolate()  # before `main` starts a thread
    main(prove)
