"""For the proof of a shim that only refuses: its body launches, and shows the fault if that goes on."""

import os

from ascend_compat import UnsupportedError


def unless_refused(name, start, *args, **options):
    """Returns what `start` returns, or None if the launch is refused and `name` is the word to allow it."""
    os.environ["ASCEND_COMPAT_ALLOW"] = "unproved"  # or a skipped shim would be refused for want of proof
    try:
        return start(*args, **options)
    except UnsupportedError as error:
        assert f"ASCEND_COMPAT_ALLOW={name}" in str(error), error
        return None
