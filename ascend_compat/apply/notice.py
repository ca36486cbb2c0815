"""Messages to the operator."""

from __future__ import annotations

import os
import sys

_SAID = "_ASCEND_COMPAT_SAID"


def say(message: str) -> None:
    """Print once per launch: children inherit what has been said."""
    if message not in os.environ.get(_SAID, ""):
        os.environ[_SAID] = os.environ.get(_SAID, "") + message
        print(f"ascend_compat: {message}", file=sys.stderr, flush=True)
