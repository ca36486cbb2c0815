"""The other end of `servers.Server`. It runs in a pair's environment, and leaves vLLM to its children."""

import ast
import importlib
import inspect
import json
import os
import pickle
import re
import select
import signal
import sys
import traceback
import types
import warnings
from pathlib import Path

#: The slow imports that every vLLM makes.
PRELOADED = """
    pytest torch torch._dynamo torch._inductor.pattern_matcher torch._inductor.compile_fx torchvision
    transformers.modeling_utils transformers.processing_utils transformers.models.auto.modeling_auto
    transformers.models.auto.tokenization_auto transformers.models.auto.processing_auto
    aiohttp fastapi numba openai.types.chat openai.types.responses pandas scipy.stats
"""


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


def run(request):
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    log = os.open(Path(request["folder"], "log"), os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.environ.update(request["variables"])
    verdict = {"error": None}
    try:
        importlib.import_module("ascend_compat")
        module = load(request["module"], request["file"])
        inspect.unwrap(getattr(module, request["name"]))(**pickle.loads(request["arguments"]))
    except BaseException as raised:
        traceback.print_exc()
        verdict = {"error": described(raised), "in_the_body": is_in_the_body(raised)}
    Path(request["folder"], "error").write_text(json.dumps(verdict))


def serve():
    answers = os.dup(1)
    os.dup2(2, 1)
    del sys.path[0]
    sys.path.append(str(Path(__file__).parents[2]))  # for `tests.real`
    for name in PRELOADED.split():
        importlib.import_module(name)
    while sys.stdin.buffer.peek(1):
        request = pickle.load(sys.stdin.buffer)
        child = os.fork()
        if not child:
            try:
                os.close(answers)
                run(request)
            finally:
                os._exit(0)
        ended = os.pidfd_open(child)
        ready, _, _ = select.select([ended, sys.stdin], [], [])
        if sys.stdin in ready:  # it has closed: pytest has given up or died
            os.killpg(child, signal.SIGKILL)
            return
        os.close(ended)
        os.write(answers, b"%d %d\n" % (child, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])))


if __name__ == "__main__":
    serve()
    os._exit(0)
