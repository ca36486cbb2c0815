"""What Python's own error messages say is missing or unexpected."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ascend_compat.apply.hook import ROOTS
from ascend_compat.logs.errors import Error

_Q = "['`\"\u2018\u2019]"
_CALLEE = r"(?<![\w.<>])(?P<owner>[\w.<>]+)\(\) "
# Frames that raise on behalf of their caller.
_PASSING = r"^<|/(?:importlib|ascend_compat|torch|pydantic|unittest)/|/(?:enum|functools|contextlib)\.py"
_PATTERNS = {
    "module": rf"No module named {_Q}?(?P<owner>[\w.]*\w)",
    "name": rf"cannot import name {_Q}(?P<names>\w+){_Q}(?: from {_Q}(?P<owner>[\w.]+)|\W*$)",
    "name ": rf"(?<!initialized )module {_Q}(?P<owner>[\w.]+){_Q}(?: from '[^']*'>)? "
    rf"(?:has no|does not have the) attribute {_Q}(?P<names>\w+)",
    "member": rf"{_Q}(?P<owner>\w+){_Q} (?:object )?has no (?:attribute|field) {_Q}(?P<names>\w+)",
    "member ": r"(?:\"|')(?P<owner>\w+)(?:\"|') object has no field \"(?P<names>\w+)",
    "keyword": rf"{_CALLEE}got an unexpected keyword argument {_Q}(?P<names>\w+)",
    "keyword ": r"validation errors? for (?P<owner>\w+) (?P<names>\w+) Unexpected keyword argument",
    "required": rf"{_CALLEE}missing \d+ required [\w-]+ arguments?: (?P<names>.*)",
    "count": rf"{_CALLEE}takes .* positional arguments? but (?P<names>\d+) ",
    "abstract": r"instantiate abstract class (?P<owner>\w+) with.* abstract methods? (?P<names>.*)",
}


@dataclass(frozen=True)
class Symptom:
    kind: str  # a key of _PATTERNS, or "base" for a base class that is no class
    owner: str  # a module, a class, or a function's qualified name
    names: tuple[str, ...]  # what it lacks or rejects; for a module, what was imported from it
    modules: tuple[str, ...]  # vLLM's and the plugin's modules in the traceback, outermost first
    raised_in: str | None  # "vllm", "vllm_ascend", "other", or None without a traceback


def recognise(error: Error) -> Symptom | None:
    frames = [module_of(file) for file in error.files if not re.search(_PASSING, file)]
    where = tuple(filter(None, frames)), (frames[-1] or "other").partition(".")[0] if frames else None
    for kind, pattern in _PATTERNS.items():
        if found := re.search(pattern, error.message):
            owner, listed = found["owner"] or "", found.groupdict().get("names", "")
            if kind == "module":  # Python names the first missing package; the source line has the rest
                line = re.search(
                    rf"(?:from|import) ({re.escape(owner)}\b[\w.]*)(?: import ([\w, (]*))?", error.code
                )
                owner, listed = (line[1], re.sub(r" as \w+", "", line[2] or "")) if line else (owner, "")
            names = tuple(name for name in re.findall(r"\w+", listed) if name != "and")
            return Symptom(kind.strip(), owner, names, *where)
    if "argument 'code' must be code" in error.message and (
        base := re.search(r"class \w+\((\w+)", error.code)
    ):
        return Symptom("base", base[1], (), *where)
    return None


def module_of(file: str) -> str | None:
    """A checkout's folder is often called vllm too, and other packages have folders of that name."""
    parts = re.split(r"[/\\]+", file.removesuffix(".py").removesuffix("/__init__"))
    installed = [place + 1 for place, part in enumerate(parts[:-1]) if part.endswith("-packages")]
    places = installed[-1:] or [place for place, part in enumerate(parts) if part in ROOTS][-1:]
    return ".".join(parts[places[0] :]) if places and parts[places[0]] in ROOTS else None
