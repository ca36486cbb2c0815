"""The real operators' schemas and output shapes, as layers that the stand-in reads.

Neither torch-npu nor the plugin's extension loads without CANN, so they are read as text. torch-npu's
libraries hold each schema as a C string, and the plugin's are in one C++ file of its source.
"""

from __future__ import annotations

import json
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import Version

from ascend_compat.errors import CompatError
from ascend_compat.resolve.distributions import UNKNOWN
from ascend_compat.sources import Source, git
from ascend_compat.sources.cache import cached
from ascend_compat.verify.layers import digest
from ascend_compat.verify.stack import Stack, parsed

_BINDING = "csrc/torch_binding.cpp"

#: A macro of the plugin's build -> the chips for which its CMakeLists.txt defines it.
_MACROS = {
    "ASCEND_PLATFORM_310P": {"310P"},
    "VLLM_ENABLE_LORA_DIRECT_KERNELS": {"310P"},
    "VLLM_ENABLE_ATB_AND_DIRECT_KERNELS": {"A2", "A3"},
    "VLLM_ASCEND_ENABLE_SPARSE_KV_OFFLOAD": {"A3"},
}
_CHIPS = frozenset({"A2", "A3", "A5", "310P"})
_DIRECTIVE_OR_SCHEMA = re.compile(
    r'^#(?P<directive>if\w*|else|endif)(?P<condition>.*)|\bops\.def\(\s*(?P<literals>(?:"(?:[^"\\]|\\.)*"\s*)+)',
    re.MULTILINE,
)


def schema_layers(plugin: Source, stack: Stack) -> list[Path]:
    """Return the folders that describe the operators of the plugin and of the torch-npu that it pins."""
    wanted = (each for each in parsed(plugin.requires) if canonicalize_name(each.name) == "torch-npu")
    pins = [rule.version for each in wanted for rule in each.specifier if "*" not in rule.version]
    return [torch_npu_layer(max(map(Version, [stack.torch, *pins]))), _plugin_layer(plugin)]


def torch_npu_layer(version: Version) -> Path:
    """Return a folder with the schemas of a torch-npu release, and its functions that give output shapes."""

    def extract(scratch: Path) -> Path:
        with zipfile.ZipFile(_download("torch-npu", version, scratch)) as wheel:
            npu = _strings(wheel.read("torch_npu/lib/libtorch_npu.so"), rb"_?npu_")
            atb = _strings(wheel.read("torch_npu/lib/libop_plugin_atb.so"), rb"_?npu_")
            shapes = wheel.read("torch_npu/op_plugin/meta/_meta_registrations.py")
        # torch_npu offers ATB's older operators, whose names start with an underscore, as its own.
        schemas = {"npu": npu + [each for each in atb if each.startswith("_")], "atb": atb}
        folder = _written(scratch, "torch_npu_schemas.json", schemas)
        (folder / "torch_npu_shapes.txt").write_bytes(shapes)
        return folder

    return cached(f"layer-torch-npu-schemas-{version}", extract)


def _plugin_layer(plugin: Source) -> Path:
    """A checkout has its own C++. For a tree that has none, the release of its number is read."""
    if (plugin.root / _BINDING).is_file():
        binding = (plugin.root / _BINDING).read_text(encoding="utf-8", errors="replace")
    elif plugin.git:
        binding = git.run(plugin.git.directory, "show", f"{plugin.git.commit}:{_BINDING}").stdout
    else:
        binding = ""

    def extract(scratch: Path) -> Path:
        if binding or plugin.version == UNKNOWN:
            schemas = binding_schemas(binding)
        else:
            schemas = _released_schemas(_download("vllm-ascend", Version(plugin.version), scratch))
        return _written(scratch, "vllm_ascend_schemas.json", schemas)

    return cached(f"layer-plugin-schemas-{digest(binding or plugin.version)}", extract)


def _released_schemas(archive: Path) -> dict[str, list[str]]:
    if archive.suffix == ".whl":  # a release with no sdist, built for one chip
        with zipfile.ZipFile(archive) as wheel:
            extension = b"".join(wheel.read(name) for name in wheel.namelist() if "/vllm_ascend_C." in name)
        return dict.fromkeys(sorted(_CHIPS), _strings(extension, rb"[a-z]"))
    with tarfile.open(archive) as sdist:
        files = (sdist.extractfile(each) for each in sdist if each.name.partition("/")[2] == _BINDING)
        file = next(files, None)
        return binding_schemas(file.read().decode(errors="replace") if file else "")


def binding_schemas(source: str) -> dict[str, list[str]]:
    """Return, for each chip, the schemas that the plugin's C++ defines when it is built for that chip."""
    found = list(_definitions(source))
    return {chip: [schema for schema, chips in found if chip in chips] for chip in sorted(_CHIPS)}


def _definitions(source: str) -> Iterator[tuple[str, frozenset[str]]]:
    branches: list[frozenset[str]] = []  # the chips that take each open branch of the preprocessor
    for found in _DIRECTIVE_OR_SCHEMA.finditer(re.sub(r'(?m)//[^"\n]*$|^\s*//.*', "", source)):
        if found["literals"]:
            joined = "".join(re.findall(r'"((?:[^"\\]|\\.)*)"', found["literals"]))
            schema = " ".join(re.sub(r"\\\n|\\(?=\")", "", joined).split())
            if "->" in schema:  # or C++ infers the schema from a function
                yield schema, _CHIPS.intersection(*branches)
        elif found["directive"] == "endif":
            branches.pop()
        elif found["directive"] == "else":
            branches[-1] = _CHIPS - branches[-1]
        else:
            known = [chips for macro, chips in _MACROS.items() if macro in found["condition"]]
            chips = frozenset().union(*known) if known else _CHIPS
            branches.append(_CHIPS - chips if known and found["directive"] == "ifndef" else chips)


def _strings(library: bytes, start: bytes) -> list[str]:
    found = re.findall(rb"\0(" + start + rb"[\w.]+\([ -~]*\) *-> [ -~]+)(?=\0)", library)
    return sorted({each.decode() for each in found})


def _download(project: str, version: Version, folder: Path) -> Path:
    """The plugin may pin a daily build, which no index keeps. The release before it stands in for it."""
    from ascend_compat.sources import index

    earlier = [each for each in index.published(project) if each <= version]
    if not earlier:
        raise CompatError(
            f"verify reads the operators' schemas from {project} {version}, and the package index has no "
            "such release and no earlier one. Use an index that mirrors PyPI."
        )
    return index.download(project, earlier[-1], folder)


def _written(scratch: Path, name: str, schemas: dict[str, list[str]]) -> Path:
    folder = scratch / "layer"
    folder.mkdir()
    (folder / name).write_text(json.dumps(schemas, indent=0), encoding="utf-8")
    return folder
