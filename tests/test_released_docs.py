"""What the docs of 0.1.0 showed keeps working. The examples are theirs, word for word.

Its matrix is in tests/matrix/test_schema_1.py.
"""

import importlib
import inspect

import pytest

import ascend_compat

NAMES = "Adapt CompatError Gate Has Lacks Moved Refuse Renamed Setting Shim ShimError Status Supply"
NAMES += " UnsupportedError Wrap status"
SHIMS = '''
"""cdiv left vllm.utils, where my_package imports it from."""

from ascend_compat import Has, Moved, Shim

SHIM = Shim(
    since="0.11.1",
    plugins_from="0.12.0rc1",  # older plugins get a built-in shim for it
    when=[Has("vllm.utils.math_utils:cdiv")],
    actions=[Moved("vllm.utils:cdiv", to="vllm.utils.math_utils")],
)
OTHER = Shim(since="0.17.0", actions=[Moved("vllm.a", to="vllm.b")])
'''
SCRIPT = """
import ascend_compat

facts = ascend_compat.status()
for problem in facts.problems:
    print(problem.message, problem.fix, sep="\\n")
if facts.vllm and facts.plugin:
    print(facts.vllm.release, facts.plugin.written_for, facts.status)
"""
FIELDS = """
for each in (facts.vllm, facts.plugin):
    print(each.version, each.path.name, each.commit, each.exact, each.known_by)
print(len(facts.plugin.pin), facts.shims, facts.broken)
from vllm.utils import cdiv
print(cdiv(5, 2))
"""
TEST = """
def test_the_helper_is_found(apply_shims):
    apply_shims("my-package-cdiv")
    from vllm.utils import cdiv

    assert cdiv(5, 2) == 3
"""


@pytest.fixture
def site(toy_site):
    toy_site.write("vllm/utils/__init__.py")
    toy_site.write("vllm/utils/math_utils.py", "def cdiv(a, b): return -(a // -b)")
    toy_site.write("my_package/__init__.py")
    toy_site.write("my_package/shims.py", SHIMS)
    toy_site.declare(
        "my_package", "my-package-cdiv = my_package.shims", "my-package-other = my_package.shims:OTHER"
    )
    return toy_site


def test_a_script_gets_its_facts_and_another_packages_shim(site):
    assert site.output(SCRIPT + FIELDS).splitlines()[-5:] == [
        "0.16.0 0.14.1 unverified",
        "0.16.0 vllm None False _version.py",
        "0.14.0rc1 vllm_ascend None False _version.py",
        "40 ('my-package-cdiv',) ()",
        "3",
    ]


def test_that_package_tests_its_shim(site):
    site.write("conftest.py", 'pytest_plugins = ["pytest_ascend_compat"]')
    site.write("test_it.py", TEST)
    assert "1 passed" in site.output("-m", "pytest", "--rootdir", site.folder, site.folder / "test_it.py")


def test_the_public_names_are_there():
    assert [name for name in NAMES.split() if not callable(getattr(ascend_compat, name))] == []


@pytest.mark.parametrize(
    ("module", "name", "args", "keywords"),
    [
        ("ascend_compat.verify.environment", "environment", 2, ""),
        ("ascend_compat.verify.scenarios", "run_scenario", 2, "skip"),
        ("tests.real.harness", "proves", 1, "plugin vllm fails_with"),
        ("tests.real.harness", "on_pair", 0, "plugin vllm shims"),
        *(("tests.real.pair", name, 1, "") for name in ("tiny_model", "one_rank")),
        *(("tests.real.pair", name, 1, "enable_lora") for name in ("engine_config", "worker", "llm")),
    ],
)
def test_the_calls_for_tools_and_proofs_bind(module, name, args, keywords):
    signature = inspect.signature(getattr(importlib.import_module(module), name))
    assert signature.bind(*[None] * args, **dict.fromkeys(keywords.split()))
