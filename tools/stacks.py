"""Adds new releases to the record that `doctor` and `explain` answer from, for `refresh_matrix.py`.

Every fact comes from a release's own metadata, code or docs. What the matrix has of a release is left out.
"""

from __future__ import annotations

import ast
import json
import re
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from email import message_from_bytes
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version
from plugin_tables import quantisation_of, stated_by, supported_models

from ascend_compat.command.spans import spans, within
from ascend_compat.doctor import record
from ascend_compat.resolve.distributions import Distribution
from ascend_compat.resolve.locate import read_text
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.sources import archive, index
from ascend_compat.sources.metadata import read_metadata
from ascend_compat.sources.registry import architectures, plugins_architectures

OLDEST = {"vllm": "0.7.1", "vllm-ascend": "0", "transformers": "4.48.0"}
_DOCKERFILES = {"": "A2", ".a3": "A3", ".310p": "310P", ".a5": "A5"}
Facts = dict[str, Any]


def vllm_facts(version: Version, scratch: Path, shared: Collection[str]) -> tuple[Facts, dict[str, set[str]]]:
    """The release's row, and its names of each kind. `shared` are the packages that plugins set bounds on."""
    top = _sdist("vllm", version, scratch)
    package, info = top / "vllm", next(top.glob("*.dist-info"), top)  # some releases have only a wheel
    rules = _requirements(read_metadata(package).requires)
    row = {
        "python": Distribution(info).field("Requires-Python"),
        "requires": {name: rules[name] for name in record.PACKAGES if name in rules},
        "takes_its_label": "VLLM_VERSION_OVERRIDE" in read_text(top / "setup.py"),
        "others": {name: rule for name, rule in rules.items() if rule and name in shared},
        "has_rust": "VLLM_USE_RUST_FRONTEND" in read_text(package / "envs.py"),
    }
    configs = read_text(package / "transformers_utils/config.py").partition("_CONFIG_REGISTRY")[2]
    flags = set(serve_flags(package))
    if '"--omni"' in read_text(package / "entrypoints/cli/main.py"):  # it hands the command to vllm-omni
        flags.add("--omni")
    if "EnableDisableAction" in read_text(package / "utils/argparse_utils.py"):
        flags |= {
            re.sub("^--(en|dis)able-", each, flag) for flag in flags for each in ("--enable-", "--disable-")
        }
    return row, {
        "architectures": set(architectures(package)),
        "model_types": set(re.findall(r'([\w-]+)"?(?:=|: )\s*"?\w+Config\b', configs.partition("\n\n")[0])),
        "flags": flags,
        "parsers": set(_parsers(package)),
    }


def serve_flags(package: Path) -> Iterator[str]:
    files = [package / "engine/arg_utils.py", *package.glob("entrypoints/**/cli_args.py")]
    for file in filter(Path.exists, [*files, package / "entrypoints/cli/serve.py", package / "scripts.py"]):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(".add_argument"):
                names = (each.value for each in node.args if isinstance(each, ast.Constant))
                yield from (name.replace("_", "-") for name in map(str, names) if name.startswith("-"))
            elif isinstance(node, ast.ClassDef) and node.name.endswith("FrontendArgs"):
                fields = (ast.unparse(each.target) for each in node.body if isinstance(each, ast.AnnAssign))
                yield from (f"--{name.replace('_', '-')}" for name in fields)


def _parsers(package: Path) -> Iterator[str]:
    """As `tool:NAME` and `reasoning:NAME`. They were registered by decorators, and then in a table."""
    for kind, folder in (
        ("tool", "tool_parsers"),
        ("reasoning", "reasoning"),
        ("reasoning", "reasoning_parsers"),
    ):
        for file in package.glob(f"**/{folder}/*.py"):
            text = read_text(file)
            registered = " ".join(re.findall(r"Manager\.register_module\(([^)]*)\)", text))
            listed = (
                re.findall(r'^    "([\w.-]+)": \(', text, re.MULTILINE) if file.stem == "__init__" else []
            )
            yield from (f"{kind}:{name}" for name in [*re.findall(r'"([\w.-]+)"', registered), *listed])


def plugin_facts(version: Version, scratch: Path, table: dict[str, Facts]) -> Facts:
    top = _sdist("vllm-ascend", version, scratch)
    stated = stated_by(str(version), top, table)
    file = index.download("vllm-ascend", version, scratch, wheel=True)
    if has_wheel := file.suffix == ".whl":
        with zipfile.ZipFile(file) as wheel:
            built = " ".join(wheel.namelist())
            metadata = message_from_bytes(wheel.read(re.findall(r"\S+/METADATA", built)[0]))
    else:
        built, metadata = read_text(top / "setup.py"), message_from_bytes((top / "PKG-INFO").read_bytes())
    pages = [
        *top.glob("docs/source/installation.md"),
        *top.glob("docs/source/getting_started/install*/**/*.md"),
    ]
    guide = "\n".join(map(read_text, sorted(pages)))
    rules = _requirements(metadata.get_all("Requires-Dist") or ())
    requires = {name: rules[name] for name in record.PACKAGES if name in rules}
    if not requires.get("torch-npu"):  # the first releases leave it to their guide
        requires["torch-npu"] = ">=" + re.findall(r"torch_npu-([\w.]+)-cp", guide)[0]
    indexes = re.findall(r"https://[\w.]+/ascend/repos/pypi(?:/nightly)?(?![\w/])", guide)
    return ({} if str(version) in load_matrix().plugins else stated) | {
        "requires": requires,
        "indexes": [record.CPU_TORCH, *dict.fromkeys(indexes)],
        "chips": dict(_chips(top, guide)),
        "wheel": has_wheel,
        "compiled": [
            part for part in record.COMPILED if (part if has_wheel else part.split("/")[0]) in built
        ],
        "architectures": sorted(plugins_architectures(top / "vllm_ascend")),
        "others": {name: rule for name, rule in rules.items() if rule and name not in record.PACKAGES},
        "quantisation": quantisation_of(top / "vllm_ascend"),
        "models": supported_models(top),
    }


def _chips(top: Path, guide: str) -> Iterator[tuple[str, Facts]]:
    for suffix, chip in _DOCKERFILES.items():
        if text := read_text(top / f"Dockerfile{suffix}"):
            image = "-950dt" if chip == "A5" and "-950dt" in guide else suffix.replace(".", "-")
            soc = next(iter(re.findall(r'SOC_VERSION="?(ascend\w+)', text, re.IGNORECASE)), None)
            yield chip, {"image": image, "soc": soc}
    if "ascend960" in read_text(top / "vllm_ascend/device/hardware.py"):  # it builds, and has no image yet
        yield "A6", {"image": None, "soc": None}


def transformers_facts(version: Version, scratch: Path) -> dict[str, list[str]]:
    """Each model type, with its classes that generate."""
    with zipfile.ZipFile(index.download("transformers", version, scratch, wheel=True)) as wheel:
        auto = {Path(name).stem: wheel.read(name).decode() for name in wheel.namelist() if "/auto/" in name}
    entry = r'\(\s*"([\w-]+)",\s*"(\w+%s)"'
    types: dict[str, list[str]] = {
        name: [] for name, _ in re.findall(entry % "Config", "".join(auto.values()))
    }
    for name, model in re.findall(entry % "(?:ForCausalLM|Generation|LMHeadModel)", auto["modeling_auto"]):
        types.setdefault(name, []).append(model)
    return types


def _sdist(project: str, version: Version, scratch: Path) -> Path:
    file = index.download(project, version, scratch)
    skip = frozenset({"csrc", "tests", "rust", "benchmarks", "examples", *["docs"] * (project == "vllm")})
    return archive.extract(file, scratch / "sdist", file.name, skip=skip)


def _requirements(lines: Iterable[str]) -> dict[str, str]:
    found = (Requirement(line.strip()) for line in lines if re.match(r"\w", line))
    return {
        str(canonicalize_name(each.name)): str(each.specifier)
        for each in found
        if "extra" not in str(each.marker)
    }


def _new(project: str, known: Iterable[str]) -> Iterator[tuple[Version, Path]]:
    """Newest first, each with a folder to work in. Of transformers, the first release of each series."""
    versions = [each for each in index.published(project) if each >= Version(OLDEST[project])]
    versions = [each for each in versions if project == "vllm-ascend" or not each.is_prerelease]
    if project == "transformers":
        versions = sorted({each.release[:2]: each for each in reversed(versions)}.values())
    for version in (each for each in reversed(versions) if str(each) not in known):
        print(project, version, file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            yield version, Path(scratch)


def build(old: Facts) -> Facts:
    vllm, plugins, table = dict(old.get("vllm", {})), dict(old.get("plugins", {})), dict[str, Facts]()
    holders: dict[str, dict[str, set[str]]] = {kind: defaultdict(set) for kind in record.KINDS}
    for kind, names in holders.items():
        names.update({name: set(within(held, vllm)) for name, held in old.get(kind, {}).items()})
    for version, scratch in _new("vllm-ascend", old.get("plugins", ())):  # later docs correct earlier ones
        plugins[str(version)] = plugin_facts(version, scratch, table)
    shared = {name for row in plugins.values() for name in row["others"]}
    for version, scratch in _new("vllm", old.get("vllm", ())):
        vllm[str(version)], found = vllm_facts(version, scratch, shared)
        for each, name in ((kind, name) for kind in record.KINDS for name in found[kind]):
            holders[each][name].add(str(version))
    read, types = list(old.get("transformers_read", ())), dict(old.get("transformers", {}))
    for version, scratch in _new("transformers", tuple(read)):
        read.append(str(version))
        for name, models in transformers_facts(version, scratch).items():
            first, *known = types.get(name, str(version)).split()
            types[name] = " ".join([min(first, str(version), key=Version), *sorted({*known, *models})])
    releases = sorted(vllm, key=Version)
    return {
        "plugins": {name: plugins[name] for name in sorted(plugins, key=Version)},
        "vllm": {name: vllm[name] for name in releases},
        **{
            kind: {name: spans(names[name], releases) for name in sorted(names)}
            for kind, names in holders.items()
        },
        "transformers": dict(sorted(types.items())),
        "transformers_read": dict.fromkeys(sorted(read, key=Version), True),
    }


def update(anew: bool) -> None:
    document = build({} if anew else json.loads(record.FILE.read_bytes()))
    sections = (
        f'"{key}": {{\n' + ",\n".join(f' "{name}": {json.dumps(row)}' for name, row in rows.items()) + "\n}"
        for key, rows in document.items()
    )  # a line for each release or name, so that a diff can be read
    record.FILE.write_text("{\n" + ",\n".join(sections) + "\n}\n", encoding="utf-8")
