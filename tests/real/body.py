"""The other end of `servers.run_body`. It runs in a pair's environment."""

import ast
import base64
import inspect
import pickle
import re
import sys
import traceback
import types
import warnings
from pathlib import Path

from ascend_compat.verify.inside.job import main


def load(name, file):
    """A test's module, with pytest's informative `assert`."""
    from _pytest.assertion.rewrite import rewrite_asserts

    source = Path(file).read_bytes()
    tree = ast.parse(source)
    rewrite_asserts(tree, source, file)
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = file
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Unknown pytest.mark")
        exec(compile(tree, file, "exec"), vars(module))
    return module


def described(error):
    lines = traceback.format_exception_only(error)
    cause = error.__cause__ or error.__context__
    return "".join(lines) + (described(cause) if cause else "")


def is_in_the_body(error):
    """A call that the plugin's own function does not take is the plugin's break, whoever makes it."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    if not isinstance(error, (ImportError, AttributeError, TypeError)) or any(
        m.startswith("vllm") for m in modules
    ):
        return False
    plugins = {
        name
        for home, module in sys.modules.copy().items()
        if home.startswith("vllm_ascend.") and module
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == home
    }
    return not (isinstance(error, TypeError) and plugins & set(re.findall(r"\w+", str(error))))


def run(file, module, name, arguments):
    try:
        inspect.unwrap(getattr(load(module, file), name))(**pickle.loads(base64.b64decode(arguments)))
    except BaseException as raised:
        traceback.print_exc()
        return {"error": described(raised), "in_the_body": is_in_the_body(raised)}
    return {"error": None}


if __name__ == "__main__":
    main(run)
