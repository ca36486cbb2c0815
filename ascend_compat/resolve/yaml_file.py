"""Reads YAML, and refuses a repeated key, of which PyYAML would keep the last without a word."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import yaml

from ascend_compat.errors import CompatError
from ascend_compat.text import decode


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise CompatError(f"line {key.start_mark.line + 1}: the key {key.value} is repeated")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(file: Path) -> Any:
    try:
        return yaml.load(decode(file.read_bytes()).replace("\xa0", " "), _Loader)
    except yaml.YAMLError as error:
        raise CompatError(str(error)) from None
