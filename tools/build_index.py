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

from ascend_compat.check.summary import KEYWORD_ONLY, VAR_KEYWORD, VAR_POSITIONAL, Def, Node, spelling
from ascend_compat.check.tree import Store, Tree
from ascend_compat.explain import index
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import cache_dir, obtain

Fact = tuple[str, str, str]  # a row's name, kind and detail

# Made or vendored when a wheel is built, so whether they are there says nothing about the release.
BUILT = {"_build_info", "_cann_ops_custom", "_version", "third_party", "vllm_flash_attn"}


def facts_of(tree: Tree, module: str) -> Iterator[Fact]:
    body = tree.summary(module)[0]
    # A module's __getattr__ serves what it declares for type checkers, or keeps in a table.
    lazy = any(node[:2] == ("def", "__getattr__") for node in body)
    package = module if tree.files[module].endswith("__init__.py") else module.rpartition(".")[0]
    for node in flattened(body, lazy):
        if node[0] == "from":
            origin = importlib.util.resolve_name(
                "." * min(node[2], package.count(".") + 1) + node[1], package
            )
            if origin.partition(".")[0] in ("vllm", "vllm_ascend"):
                yield from ((alias, "import", f"{origin}:{name}") for name, alias, _ in node[3])
        elif lazy and node[0] == "assign" and node[2] and node[2][0] == "dict":
            keys = [key[1] for key, _ in node[2][1] if key and key[0] == "const"]
            yield from ((key, "value", "") for key in keys if str(key).isidentifier())
        yield from definitions(node, "")


def definitions(node: Node, prefix: str) -> Iterator[Fact]:
    if node[0] == "def":
        function = Def(*node)
        abstract = "abstractmethod" in map(spelling, function.decorators)
        yield prefix + function.name, "abstract" if abstract else "def", " ".join(parameters(function))
        yield from ((prefix + name, "value", "") for name in function.stores if prefix)
    elif node[0] == "class":
        yield prefix + node[1], "class", " ".join(filter(None, map(spelling, node[2])))
        for member in flattened(node[5], False):
            yield from definitions(member, f"{prefix}{node[1]}.")
    elif node[0] == "assign":
        for target in node[1]:
            for name in target[2] if target[0] == "seq" else [target]:
                if name[0] == "name" and prefix and node[3]:
                    yield prefix + name[1], "field", "=" if node[2] else ""
                elif name[0] == "name":
                    yield prefix + name[1], "value", ""


def parameters(function: Def) -> Iterator[str]:
    """As in `self a b= * c **`."""
    starred = False
    for name, kind, _, default in function.params:
        if kind in (VAR_POSITIONAL, KEYWORD_ONLY) and not starred:
            starred = True
            yield "*"
        if kind != VAR_POSITIONAL:
            yield "**" if kind == VAR_KEYWORD else name + ("" if default is None else "=")


def flattened(body: Iterable[Node], with_type_checking: bool) -> Iterator[Node]:
    for node in body:
        if node[0] == "if":
            skip = spelling(node[1]) == "TYPE_CHECKING" and not with_type_checking
            blocks = [node[3]] if skip else [node[2], node[3]]
        elif node[0] == "try":
            blocks = [node[1], *(handler[2] for handler in node[2]), node[3], node[4]]
        elif node[0] == "with":
            blocks = [node[2]]
        else:
            blocks = []
            yield node
        for block in blocks:
            yield from flattened(block, with_type_checking)


def rows_of(folders: Iterable[Path], store: Store) -> list[index.Row]:
    """The rows of one package, given its folder in each release, oldest first."""
    holders: dict[tuple[str, bytes], int] = defaultdict(int)  # the releases that have each distinct file
    facts: dict[tuple[str, bytes], list[Fact]] = {}
    for place, folder in enumerate(folders):
        print(folder, file=sys.stderr)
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
