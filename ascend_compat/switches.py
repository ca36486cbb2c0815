"""The variables that users set. Every Python that has shims on loads this, so it imports only `os`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

NAMES = tuple(f"ASCEND_COMPAT{suffix}" for suffix in ("", "_SKIP", "_STRICT", "_ALLOW", "_CACHE", "_SHIMS"))
FOLDER = "ASCEND_COMPAT_SHIMS"
#: In ASCEND_COMPAT_SKIP, this word stands for all of our own shims.
BUILT_IN = "built-in"
#: The words of ASCEND_COMPAT_ALLOW, beside the features.
NEW_MODEL, UNPROVED, EVERYTHING = "new-model", "unproved", "all"
#: `verify` sets this for its launches, which a missing proof or the last run's failure must not stop.
VERIFYING = "_ASCEND_COMPAT_VERIFYING"
_ON = ("1", "true", "t", "yes", "y", "on", "enable", "enabled")
_OFF = ("0", "false", "f", "no", "n", "off", "disable", "disabled", "none")


def _word(variable: str, variables: Mapping[str, str] = os.environ) -> str:
    return variables.get(variable, "").strip().lower()


def is_off() -> bool:
    """Never raises: this is asked while Python starts, and `site` would print the error and go on."""
    return _word("ASCEND_COMPAT") in _OFF


def is_on(variable: str, variables: Mapping[str, str] = os.environ) -> bool:
    """False if it is unset. Raises CompatError for a word that means neither on nor off."""
    if _word(variable, variables) not in ("", *_ON, *_OFF):
        from ascend_compat.errors import CompatError

        raise CompatError(f"{variable} is {variables[variable]!r}. Set it to 1 for on, or 0 for off.")
    return _word(variable, variables) in _ON


def is_strict() -> bool:
    return is_on("ASCEND_COMPAT_STRICT")


def listed(variable: str, variables: Mapping[str, str] = os.environ) -> set[str]:
    """The ids in a variable, however they were typed."""
    return {as_id(name) for name in _word(variable, variables).split(",") if name.strip()}


def shims_folder() -> str:
    """Return the user's folder of shims, or an empty string. The path holds in any working directory."""
    named = os.environ.get(FOLDER, "").strip()
    return os.path.abspath(os.path.expanduser(named)) if named else ""


def only_the_folder() -> dict[str, str]:
    """Return the variables that turn our own shims off, and leave those in the user's folder on."""
    return {"ASCEND_COMPAT_SKIP": ",".join(sorted({BUILT_IN, *listed("ASCEND_COMPAT_SKIP")}))}


def as_id(name: str) -> str:
    """The id of a shim or a feature, from its file's name or a user's spelling: `LoRA`, `full_graph`."""
    return name.strip().lower().replace("_", "-")


def misspelt() -> dict[str, str]:
    """Each variable that looks like one of ours and is not, with the name that was probably meant."""
    found = {}
    for name in os.environ.keys() - NAMES:
        if name.upper().startswith(("ASCEND_COMP", "ASCENDCOMP")):
            from difflib import get_close_matches

            for meant in get_close_matches(name.upper(), NAMES, n=1, cutoff=0.85):
                found[name] = meant
    return found
