"""The parameters that a dataclass's fields give its constructor."""

from __future__ import annotations

from collections.abc import Iterable

from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Expr, Kind, Param


def add_fields(
    fields: dict[str, Param], written: Iterable[tuple[str, str | None, Expr | None]], keyword_only: bool
) -> None:
    """Add one class's to those that it inherits. `written` has each member's name, annotation and value."""
    for name, annotation, value in written:
        keyword_only |= bool(annotation and annotation.endswith("KW_ONLY"))
        if not annotation or "ClassVar" in annotation or annotation.endswith("KW_ONLY"):
            continue
        kind, default = Kind.KEYWORD_ONLY if keyword_only else Kind.EITHER, None
        if type(value) is nodes.Call and nodes.spelling(value) in ("field", "Field"):
            given = value.named
            if given.get("init") == nodes.FALSE:
                fields.pop(name, None)
                continue
            kind = Kind.KEYWORD_ONLY if given.get("kw_only") == nodes.TRUE else kind
            value = given.get("default") or given.get("default_factory") or next(iter(value.args), None)
        elif not value and name in fields:
            default = fields[name].default  # the inherited class attribute still serves
        if value:
            default = repr(value.value) if type(value) is nodes.Constant else "..."
        fields[name] = Param(name, kind, annotation, default)
