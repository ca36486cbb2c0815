"""The model architectures that a tree of vLLM or of the plugin registers, read without importing it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from ascend_compat.resolve.locate import read_text


def architectures(vllm: Path) -> dict[str, str]:
    """Return each architecture with the first table that lists it, such as `_TEXT_GENERATION_MODELS`."""
    found: dict[str, str] = {}
    for table, name, _ in _entries(vllm):
        found.setdefault(name, table)
    return found


def model_modules(vllm: Path) -> dict[str, list[str]]:
    """Return the architectures that each of vLLM's modules defines."""
    found: dict[str, list[str]] = {}
    for _, name, module in _entries(vllm):
        whole = module if module.startswith("vllm.") else f"vllm.model_executor.models.{module}"
        found.setdefault(whole, []).append(name)
    return found


def _entries(vllm: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the table, the architecture and the module of each row of vLLM's registry."""
    for node in ast.parse((vllm / "model_executor/models/registry.py").read_bytes()).body:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Dict):
            for key, value in zip(node.value.keys, node.value.values, strict=True):
                # The tables of models that have gone map to a version or an address.
                if isinstance(key, ast.Constant) and isinstance(value, ast.Tuple):
                    yield ast.unparse(node.targets[0]), str(key.value), ast.unparse(value.elts[0]).strip("'")


def plugins_architectures(plugin: Path) -> set[str]:
    """Return the architectures that the plugin adds, or serves with a class of its own."""
    return {name for names in plugins_model_modules(plugin).values() for name in names}


def plugins_model_modules(plugin: Path) -> dict[str, list[str]]:
    """Return the architectures that each of the plugin's modules defines."""
    found: dict[str, list[str]] = {}
    text = read_text(plugin / "models/__init__.py")
    for name, module in re.findall(r'register_model\(\s*"(\w+)",\s*"([\w.]+):', text):
        found.setdefault(module, []).append(name)
    return found
