"""Every package that the installed code imports is declared, unless it exists only where `verify` runs."""

import ast
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
OF_THE_PAIR = {"numpy", "ray", "safetensors", "tokenizers", "torch", "torch_npu", "transformers", "triton"}
OF_THE_PAIR |= {"huggingface_hub", "modelscope", "PIL", "starlette", "vllm", "vllm_ascend"}


def test_each_import_is_a_requirement_and_each_requirement_is_imported():
    imported = set()
    for file in (
        file for name in ("ascend_compat", "features", "shims") for file in ROOT.glob(f"{name}/**/*.py")
    ):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    foreign = imported - sys.stdlib_module_names - OF_THE_PAIR - {"ascend_compat", "tomllib"}
    known = packages_distributions()
    needed = {canonicalize_name(known.get(name, [name])[0]) for name in foreign}
    listed = re.search(r"^dependencies = \[(.*?)^\]", (ROOT / "pyproject.toml").read_text(), re.S | re.M)[1]
    assert needed == set(map(canonicalize_name, re.findall(r'^ +"([\w-]+)>=', listed, re.M)))
