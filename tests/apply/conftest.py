import importlib
import sys
import textwrap

import pytest

from ascend_compat import Shim
from ascend_compat.apply.engine import Engine
from ascend_compat.resolve.loading import Entry

PACKAGES = ("toy", "vllm_ascend")


class Toys:
    """Writes throw-away modules, and runs shims over them."""

    def __init__(self, root):
        self.root, self.engines = root, []

    def write(self, module, source=""):
        file = self.root.joinpath(*module.split("."))
        file.parent.mkdir(parents=True, exist_ok=True)
        for folder in file.relative_to(self.root).parents[:-1]:
            (self.root / folder / "__init__.py").touch()
        file = file / "__init__.py" if file.is_dir() else file.with_suffix(".py")
        file.write_text(textwrap.dedent(source))
        importlib.invalidate_caches()

    def load(self, module, source):
        self.write(module, source)
        return importlib.import_module(module)

    def shim(self, *actions, **others):
        """Start one shim called `it`, then one for each keyword."""
        shims = {"it": actions, **others}
        entries = [Entry(id, Shim(since="2", adapted_in="3", actions=each)) for id, each in shims.items()]
        self.engines.append(Engine(entries, "vllm-ascend 1 on vLLM 2"))
        self.engines[-1].start()
        return self.engines[-1]


@pytest.fixture
def toys(tmp_path, monkeypatch):
    from ascend_compat.apply.hook import the_hook

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(the_hook(), "launched", True)
    toys = Toys(tmp_path)
    yield toys
    for engine in reversed(toys.engines):
        engine.undo()
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
