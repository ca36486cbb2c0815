"""Rebuilds the index of names that `ascend-compat explain` reads, from every release in the matrix.

Run it after adding a release. If only later releases were added, only those are read; otherwise, and with
--all, it downloads every release and parses each distinct file once.
"""

from __future__ import annotations

import argparse
import hashlib
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.version import Version

from ascend_compat.check.syntax import nodes
from ascend_compat.check.syntax.nodes import Kind
from ascend_compat.check.syntax.store import Store
from ascend_compat.check.syntax.tree import Tree
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import cache_dir, obtain
from ascend_compat.sources import names as index

Fact = tuple[str, str, str]  # a row's name, kind and detail

# Made or vendored when a wheel is built, so whether they are there says nothing about the release.
BUILT = {"_build_info", "_cann_ops_custom", "_version", "third_party", "vllm_flash_attn"}


def facts_of(tree: Tree, module: str) -> Iterator[Fact]:
    body = tree.parsed(module).body
    # A module's __getattr__ serves what it declares for type checkers, or keeps in a table.
    lazy = any(type(node) is nodes.Def and node.name == "__getattr__" for node in body)
    package = module if tree.files[module].endswith("__init__.py") else module.rpartition(".")[0]
    for node in flattened(body, lazy):
        match node:
            case nodes.ImportFrom():
                dots = "." * min(node.level, package.count(".") + 1)
                origin = importlib.util.resolve_name(dots + node.module, package)
                if origin.partition(".")[0] in ("vllm", "vllm_ascend"):
                    yield from ((alias.bound_as, "import", f"{origin}:{alias.name}") for alias in node.names)
            case nodes.Assign(value=nodes.Dict(entries=entries)) if lazy:
                keys = filter(None, (nodes.text_of(entry.key) for entry in entries))
                yield from ((key, "value", "") for key in keys if key.isidentifier())
        yield from definitions(node, "")


def definitions(node: nodes.Statement, prefix: str) -> Iterator[Fact]:
    match node:
        case nodes.Def():
            kind = "abstract" if "abstractmethod" in node.decorator_names else "def"
            yield prefix + node.name, kind, " ".join(parameters(node))
            yield from ((prefix + name, "value", "") for name in node.stores if prefix)
        case nodes.ClassDef():
            yield prefix + node.name, "class", " ".join(filter(None, map(nodes.spelling, node.bases)))
            for member in flattened(node.body, False):
                yield from definitions(member, f"{prefix}{node.name}.")
        case nodes.Assign():
            for target in node.targets:
                for name in target.items if type(target) is nodes.Display else [target]:
                    if type(name) is nodes.Name and prefix and node.annotation:
                        yield prefix + name.id, "field", "=" if node.value else ""
                    elif type(name) is nodes.Name:
                        yield prefix + name.id, "value", ""


def parameters(function: nodes.Def) -> Iterator[str]:
    """As in `self a b= * c **`."""
    starred = False
    for param in function.params:
        if param.kind in (Kind.VAR_POSITIONAL, Kind.KEYWORD_ONLY) and not starred:
            starred = True
            yield "*"
        if param.kind != Kind.VAR_POSITIONAL:
            yield "**" if param.kind == Kind.VAR_KEYWORD else param.name + "=" * (param.default is not None)


def flattened(body: nodes.Block, with_type_checking: bool) -> Iterator[nodes.Statement]:
    for node in body:
        match node:
            case nodes.If() if nodes.spelling(node.test) == "TYPE_CHECKING" and not with_type_checking:
                yield from flattened(node.other, with_type_checking)
            case nodes.If():
                yield from flattened(node.body + node.other, with_type_checking)
            case nodes.Try():
                rescues = [statement for handler in node.handlers for statement in handler.body]
                yield from flattened((*node.body, *rescues, *node.other, *node.final), with_type_checking)
            case nodes.With():
                yield from flattened(node.body, with_type_checking)
            case _:
                yield node


def rows_of(folders: Iterable[Path], store: Store) -> list[index.Row]:
    """The rows of one package, given its folder in each release, oldest first."""
    holders: dict[tuple[str, bytes], int] = defaultdict(int)  # the releases that have each distinct file
    facts: dict[tuple[str, bytes], list[Fact]] = {}
    for place, folder in enumerate(folders):
        print(folder, file=sys.stderr)
        store.results.clear()  # all releases together would not fit in memory
        tree = Tree(folder, store)
        for module in tree.files:
            parts = module.split(".")
            if BUILT.isdisjoint(parts) and all(map(str.isidentifier, parts)):
                key = module, hashlib.sha256(tree.text(module)).digest()
                if key not in facts:
                    facts[key] = list(set(facts_of(tree, module)))
                holders[key] |= 1 << place
                for depth in range(len(parts)):  # a folder is a module too, with or without __init__.py
                    holders[".".join(parts[: depth + 1]), b""] |= 1 << place
    merged: dict[tuple[str, Fact], int] = defaultdict(int)
    for key, releases in holders.items():
        for fact in facts.get(key, [("", "module", "")]):
            merged[key[0], fact] |= releases
    return [index.Row(module, name, releases, *rest) for (module, (name, *rest)), releases in merged.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="start again, as after a change to this script")
    old = None if parser.parse_args().all else index.Index(index.FILE.read_bytes())
    matrix, store = load_matrix(), Store(cache_dir() / "check")
    releases = {"vllm": sorted(matrix.vllm, key=Version), "vllm_ascend": sorted(matrix.plugins, key=Version)}
    rows = []
    for package, names in releases.items():
        known = (
            old.releases[package]
            if old and names[: len(old.releases[package])] == old.releases[package]
            else []
        )
        modules = [package, *old.modules_under(package)] if old and known else []
        merged = (
            {row._replace(releases=0): row.releases for each in modules for row in old.module(each)}
            if old
            else {}
        )
        for row in rows_of((obtain(name, package).package_dir for name in names[len(known) :]), store):
            fact = row._replace(releases=0)
            merged[fact] = merged.get(fact, 0) | row.releases << len(known)
        rows += [fact._replace(releases=bits) for fact, bits in merged.items()]
    packed = index.write(releases, rows)
    index.FILE.write_bytes(packed)
    print(f"{index.FILE}: {len(rows)} rows, {len(packed)} bytes")


if __name__ == "__main__":
    main()
