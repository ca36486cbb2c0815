"""What the root error of a log says is missing or unexpected."""

from __future__ import annotations

from pathlib import Path

from ascend_compat.errors import CompatError
from ascend_compat.logs.errors import read_log
from ascend_compat.logs.symptoms import Symptom, recognise


def symptom_in(file: Path) -> Symptom:
    try:
        with file.open("rb") as stream:
            errors = read_log(stream, str(file)).errors
    except OSError as error:
        raise CompatError(
            f"cannot read {file}: {error.strerror}. Give --from-log the log of the launch that failed."
        ) from None
    if not errors:
        raise CompatError(f"{file} has no error. Give the whole log of the launch that failed.")
    if not (symptom := recognise(errors[0])):
        raise CompatError(
            f"the error in {file} names nothing missing or unexpected, so source cannot show its cause: "
            f"{errors[0]}\nWrite this shim by hand."
        )
    return symptom
