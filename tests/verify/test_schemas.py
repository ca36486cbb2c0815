"""The stand-in's operators take their arguments as the real torch-npu's do."""

import ast
import json
import re

import pytest
from packaging.version import Version

from ascend_compat.verify.environment import PACKAGE
from ascend_compat.verify.schemas import binding_schemas, torch_npu_layer

TORCH_NPU = Version("2.10.0.post4")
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
        found = re.findall(r"\S+ (\w+)(?: ?= ?(\[.*?\]|[^,]+))?(?:,|$)", part.strip())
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
    listed = json.loads((torch_npu_layer(TORCH_NPU) / "torch_npu_schemas.json").read_bytes())
    return re.findall(r"^(\w+)[\w.]*\((.*)\) -> ", "\n".join(listed["npu"] + listed["atb"]), re.MULTILINE)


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


def test_the_plugins_schemas_are_those_that_its_build_for_each_chip_defines():
    source = r"""
#ifdef ASCEND_PLATFORM_310P
    ops.def("small(Tensor x) -> ()");
#else
    // ops.def("retired(Tensor x) -> ()");
    ops.def(
        "everywhere(Tensor x, "  // the input
        "           str layout=\"TND\")"
        "-> Tensor");
    ops.def("inferred", &inferred);
#ifdef VLLM_ENABLE_ATB_AND_DIRECT_KERNELS
    ops.def("direct() -> bool");
#endif
#endif
"""
    everywhere = 'everywhere(Tensor x, str layout="TND")-> Tensor'
    assert binding_schemas(source) == {
        "310P": ["small(Tensor x) -> ()"],
        "A2": [everywhere, "direct() -> bool"],
        "A3": [everywhere, "direct() -> bool"],
        "A5": [everywhere],
    }
