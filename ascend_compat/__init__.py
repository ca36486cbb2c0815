"""Keeps an unmodified vllm-ascend working while vLLM changes under it.

Import this before vLLM. The import only arms a hook; the work starts when vLLM is imported.
"""

from __future__ import annotations

from ascend_compat.apply.arming import arm

TYPE_CHECKING = False  # importing typing would cost more than everything else here
if TYPE_CHECKING:
    from ascend_compat.declare.actions import (
        Adapt,
        Gate,
        KeywordOnly,
        Moved,
        Omit,
        Refuse,
        Renamed,
        Run,
        Supply,
        Wrap,
    )
    from ascend_compat.declare.probes import Has, Lacks
    from ascend_compat.declare.setting import Setting
    from ascend_compat.declare.shim import Shim
    from ascend_compat.declare.subjects import Chip, Model, Option, RequestField, Route, Together, Variable
    from ascend_compat.doctor.report import Status, status
    from ascend_compat.errors import CompatError, ShimError, UnsupportedError

__all__ = [
    "Adapt",
    "Chip",
    "CompatError",
    "Gate",
    "Has",
    "KeywordOnly",
    "Lacks",
    "Model",
    "Moved",
    "Omit",
    "Option",
    "Refuse",
    "Renamed",
    "RequestField",
    "Route",
    "Run",
    "Setting",
    "Shim",
    "ShimError",
    "Status",
    "Supply",
    "Together",
    "UnsupportedError",
    "Variable",
    "Wrap",
    "status",
]

_HOMES = (
    "errors",
    "declare.actions",
    "declare.probes",
    "declare.setting",
    "declare.shim",
    "declare.subjects",
    "doctor.report",
)


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES:
            module = __import__(f"{__name__}.{home}", fromlist=[name])
            if hasattr(module, name):
                globals()[name] = getattr(module, name)
                return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


arm()
