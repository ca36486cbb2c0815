"""The launch, `doctor` and `matrix` agree, on the recorded results of every pair."""

import functools
import os
import shutil
import sys
from unittest import mock

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ascend_compat import UnsupportedError
from ascend_compat.apply.guard import Guard
from ascend_compat.declare.subjects import Launch
from ascend_compat.doctor.question import Question
from ascend_compat.doctor.report import examine
from ascend_compat.doctor.survey import survey
from ascend_compat.matrix.cells import load_cells
from ascend_compat.matrix.export import as_json
from ascend_compat.resolve.features import feature_files
from ascend_compat.resolve.locate import data_path

CELLS = {cell.releases: cell for cell in load_cells(data_path("version_matrix.yaml")) if not cell.trees}
REFUSALS = {"unsupported-pair", "feature-broken", "strict", "unproved"}


def by_the_launch(cell, features):
    with mock.patch("ascend_compat.apply.guard.say") as say:
        try:
            Guard(cell).judge(Launch(features, features_complete=True, chip="A2"))
        except UnsupportedError:
            return "refused"
    return "warned" if say.called else "silent"


def by_doctor(machine, cell, features):
    shutil.rmtree(machine.site)
    plugin, vllm = cell.releases
    machine.released(vllm, plugin)
    report = examine(survey(sys.path), Question(features=features))
    assert report.pair.releases == cell.releases
    if REFUSALS & {problem.code for problem in report.facts.problems}:
        return "refused"
    return "warned" if report.unsure else "silent"


@functools.cache
def exported(releases):
    return as_json(CELLS[releases])


def by_the_matrix(cell, features, strict):
    row = exported(cell.releases)
    causes = {each["cause"] for each in row["limitations"] if {*each["subject"].split("+")} <= {*features}}
    if any(row["features"][id] in ("differs", "fails", "refused") for id in features):
        assert causes - {"unproved"}
    required = any(
        each.proved_by for each in cell.limitations if {*each.subject.id.split("+")} <= {*features}
    )
    if causes - {"unproved"} or (causes and strict) or required:
        return "refused"
    return "warned" if causes else "silent"


def test_the_launch_doctor_and_the_matrix_give_one_verdict(machine):
    seen = set()

    @settings(max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from(sorted(CELLS)),
        st.sets(st.sampled_from([*feature_files()]), max_size=6),
        st.booleans(),
    )
    def agree(releases, chosen, strict):
        cell, features = CELLS[releases], sorted({"dense", "preemption", *chosen})
        with mock.patch.dict(os.environ, ASCEND_COMPAT_STRICT=str(int(strict)), _ASCEND_COMPAT_SAID=""):
            verdict = by_the_launch(cell, features)
            assert verdict == by_doctor(machine, cell, features) == by_the_matrix(cell, features, strict)
        seen.add(verdict)

    agree()
    assert seen == {"refused", "warned", "silent"}
