"""Switches shims on in a Python that reaches this folder through PYTHONPATH."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

HERE = os.path.dirname(os.path.realpath(__file__))


def _run(name: str, folders: list[str]) -> None:
    spec = PathFinder.find_spec(name, folders)
    if spec and spec.loader:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


if os.environ.get("ASCEND_COMPAT") and "ascend_compat" not in sys.modules:
    _run("ascend_compat", [os.path.abspath(os.path.join(HERE, "..", "..", ".."))])
# This file hides the environment's own, so run that too.
_run("sitecustomize", [folder for folder in sys.path if not os.path.realpath(folder).endswith("apply/boot")])
