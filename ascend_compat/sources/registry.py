"""The model architectures that a tree of vLLM or of the plugin registers, read without importing it."""

from __future__ import annotations

import ast
import re
from pathlib import Path

from ascend_compat.resolve.locate import read_text


def architectures(vllm: Path) -> dict[str, str]:
    """Each with the first table that lists it, such as `_TEXT_GENERATION_MODELS`."""
    found: dict[str, str] = {}
    for node in ast.parse((vllm / "model_executor/models/registry.py").read_bytes()).body:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Dict):
            for key, value in zip(node.value.keys, node.value.values, strict=True):
                # The tables of models that have gone map to a version or an address.
                if isinstance(key, ast.Constant) and isinstance(value, ast.Tuple):
                    found.setdefault(str(key.value), ast.unparse(node.targets[0]))
    return found


def plugins_architectures(plugin: Path) -> set[str]:
    """Those that the plugin adds, or serves with a class of its own."""
    return set(re.findall(r'register_model\(\s*"(\w+)"', read_text(plugin / "models/__init__.py")))
