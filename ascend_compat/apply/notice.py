"""Messages to the operator."""

from __future__ import annotations

import os
import sys

SAID = "_ASCEND_COMPAT_SAID"


def say(message: str) -> None:
    """Print once per launch: children inherit what has been said."""
    if message not in os.environ.get(SAID, ""):
        os.environ[SAID] = os.environ.get(SAID, "") + message
        print(f"ascend_compat: {message}", file=sys.stderr, flush=True)
