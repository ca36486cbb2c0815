"""Reads YAML, and refuses a repeated key, of which PyYAML would keep the last without a word."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import yaml

from ascend_compat.errors import CompatError
from ascend_compat.text import HOW_TO_CONVERT, encoding_of

_DEEPEST = 100


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise CompatError(f"line {key.start_mark.line + 1}: the key {key.value} is repeated")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _refuse_deep_nesting(text: str) -> None:
    """PyYAML's C loader recurses without a limit, and would crash Python."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST:
            raise CompatError(f"it is nested more than {_DEEPEST} levels deep")


def read_yaml(file: Path) -> Any:
    data = file.read_bytes()
    try:
        text = data.decode(encoding_of(data)).replace("\xa0", " ")
        _refuse_deep_nesting(text)
        return yaml.load(text, _Loader)
    except UnicodeDecodeError as error:
        raise CompatError(f"it is not UTF-8 text ({error.reason}). {HOW_TO_CONVERT}") from None
    except (yaml.YAMLError, ValueError) as error:  # a date such as 2026-13-01 raises ValueError
        raise CompatError(str(error)) from None
