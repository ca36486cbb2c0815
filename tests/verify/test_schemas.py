"""The stand-in's operators take their arguments as the real torch-npu's do."""

import ast
import re
import subprocess
import sys
import zipfile

import pytest

from ascend_compat.sources.cache import cached
from ascend_compat.verify.environment import PACKAGE

TORCH_NPU = "2.10.0"
REQUIRED = object()


def declared_operators():
    """Read from the source, since torch is not installed here. `_C_ascend` is the plugin's own."""
    for file in sorted((PACKAGE / "verify" / "standin" / "ops").glob("*.py")):
        for node in ast.parse(file.read_bytes()).body:
            decorators = map(ast.unparse, getattr(node, "decorator_list", ()))
            if any(re.match(r"operator\(('atb'|\)|\w+=)", each) for each in decorators):
                yield pytest.param(node, id=node.name)


def our_parameters(function):
    """Positional and keyword-only parameters, each as {name: default}."""
    arguments = function.args
    padding = [None] * (len(arguments.args) - len(arguments.defaults))
    return [
        {
            name.arg: REQUIRED if default is None else value_of(ast.unparse(default))
            for name, default in zip(names, defaults, strict=True)
        }
        for names, defaults in (
            (arguments.args, padding + arguments.defaults),
            (arguments.kwonlyargs, arguments.kw_defaults),
        )
    ]


def schema_parameters(schema):
    parts = []
    for part in (*schema.split("*"), "")[:2]:
        found = re.findall(r"\S+ (\w+)(?:=(\[.*?\]|[^,]+))?(?:,|$)", part.strip())
        parts.append({name: value_of(default) if default else REQUIRED for name, default in found})
    return parts


def value_of(text):
    value = ast.literal_eval(text.replace("UNLIMITED", "2147483647"))
    return tuple(value) if isinstance(value, list) else value


def fits(ours, real):
    """We may leave out optional parameters, and then raise TypeError on them. All else must agree."""
    (positional, keywords), (real_positional, real_keywords) = ours, real
    needed = {name for part in real for name, default in part.items() if default is REQUIRED}
    return (
        list(positional.items()) == list(real_positional.items())[: len(positional)]
        and all(
            name in real_keywords and real_keywords[name] == default for name, default in keywords.items()
        )
        and needed <= {*positional, *keywords}
    )


@pytest.fixture(scope="module")
def schemas():
    """The wheel cannot be imported without CANN, but its libraries hold every schema as a C string."""

    def extract(scratch):
        platform = ["--python-version=3.11", "--platform=manylinux_2_28_x86_64", "--only-binary=:all:"]
        download = [sys.executable, "-m", "pip", "download", "--no-deps", "--quiet", "--dest", scratch]
        subprocess.run([*download, *platform, f"torch-npu=={TORCH_NPU}"], check=True)
        with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
            libraries = [
                wheel.read(f"torch_npu/lib/{name}.so") for name in ("libtorch_npu", "libop_plugin_atb")
            ]
        found = re.findall(rb"_?npu_[\w.]+\([ -~]*?\) -> ", b"".join(libraries))
        (scratch / "entry").mkdir()
        (scratch / "entry" / "schemas.txt").write_bytes(b"\n".join(sorted(set(found))))
        return scratch / "entry"

    text = (cached(f"torch_npu-schemas-{TORCH_NPU}", extract) / "schemas.txt").read_text()
    return re.findall(r"^(\w+)[\w.]*\((.*)\) -> $", text, re.MULTILINE)


@pytest.mark.sources
@pytest.mark.parametrize("function", list(declared_operators()))
def test_an_operator_fits_a_real_schema(function, schemas):
    overloads = [schema for name, schema in schemas if name == function.name]
    assert any(fits(our_parameters(function), schema_parameters(each)) for each in overloads), overloads


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        ("x, eps=1e-6, *, dims=()", True),
        ("x", True),
        ("input, eps=1e-6", False),
        ("x, eps=1e-5", False),
        ("x, eps=1e-6, dims=()", False),
        ("x, *, invented=None", False),
        ("", False),
    ],
)
def test_the_comparison_notices_a_difference(ours, expected):
    real = schema_parameters("Tensor(a!) x, float eps=1e-06, *, int[2] dims=[], Tensor? bias=None")
    assert fits(our_parameters(ast.parse(f"def f({ours}): ...").body[0]), real) == expected
