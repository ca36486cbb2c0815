"""Messages to the operator."""

from __future__ import annotations

import os
import sys

SAID = "_ASCEND_COMPAT_SAID"
ACTED = "_ASCEND_COMPAT_ACTED"


def say(message: str) -> None:
    """Print once per launch: children inherit what has been said."""
    if message not in os.environ.get(SAID, ""):
        os.environ[SAID] = os.environ.get(SAID, "") + message
        print(f"ascend_compat: {message}", file=sys.stderr, flush=True)


def say_missing(package: str, found: object) -> None:
    """`found` is what `import package` finds in its place, if anything."""
    if found is None:
        say(f"{package} is not installed, so no shims apply.")
    else:
        say(f"`import {package}` finds {found}, which is not the package. Rename it, or change folder.")


def acted(shim: str) -> None:
    """Tell `verify`, if that is who launched us, that its result rests on this shim."""
    if file := os.environ.get(ACTED):
        with open(file, "a", encoding="utf-8") as record:
            record.write(f"{shim}\n")
