"""A run of the matrix as JUnit XML: a suite for each pair, and a case for each scenario."""

from __future__ import annotations

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from ascend_compat.matrix.cells import errors
from ascend_compat.matrix.running import MatrixRun
from ascend_compat.support.assessment import Assessment

_PASSED = {"same": True, "differs": False, "fails": False}
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit(cells: Sequence[Assessment], scenarios: Sequence[str], run: MatrixRun) -> str:
    """Results that a resumed run found recorded count too, so the report is always the whole of it."""
    suites = ElementTree.Element("testsuites", name="ascend-compat matrix")
    for cell in cells:
        suite = ElementTree.SubElement(suites, "testsuite", name=cell.name)
        troubled = [name for pair, name in run.troubles if pair == cell.name]
        for name in dict.fromkeys(["dense", *scenarios, *troubled]):
            _case(ElementTree.SubElement(suite, "testcase", classname=cell.name, name=name), cell, name, run)
    for element in (suites, *suites):
        for count, tag in _COUNTS.items():
            element.set(count, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(suites)
    text = ElementTree.tostring(suites, encoding="unicode")
    # A log may hold control characters, which XML cannot.
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n' + re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", text) + "\n"
    )


def _case(case: ElementTree.Element, cell: Assessment, name: str, run: MatrixRun) -> None:
    result = run.results.get((cell.name, name))
    case.set("time", str(result.seconds if result else 0))
    chip = run.chip_of(name) if name in cell.features else None
    passed = result.passed if result else _PASSED.get(cell.outcome(name, chip) if chip else "")
    if trouble := run.troubles.get((cell.name, name)):
        ElementTree.SubElement(case, "error", message=trouble)
    elif passed is None:
        message = errors(cell, chip).get(name) or cell.reason or "not run"
        ElementTree.SubElement(case, "skipped", message=message)
    elif not passed:
        error = result.error if result else errors(cell, chip).get(name)
        failure = ElementTree.SubElement(case, "failure", message=error or "")
        failure.text = f"full log: {result.log}" if result else "recorded by an earlier run"
