"""The one import hook. Every Python that has shims on loads this, so it imports only `sys`."""

from __future__ import annotations

import sys

TYPE_CHECKING = False  # importing typing would cost more than everything else here
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, Protocol

    class Watcher(Protocol):
        """What the hook asks of an engine."""

        packages: set[str]

        def relocate(self, name: str, found: ModuleSpec | None) -> ModuleSpec | None: ...
        def before_import(self, name: str) -> None: ...
        def after_import(self, name: str) -> None: ...


ROOTS = ("vllm", "vllm_ascend")


def the_hook() -> Hook:
    for finder in sys.meta_path:
        if type(finder).__module__ == __name__:  # by name, so that a reload finds it too
            return finder  # type: ignore[return-value]
    hook = Hook()
    sys.meta_path.insert(0, hook)
    return hook


class Hook:
    """Starts the launch when vLLM or the plugin is imported, and shows each import to the engines."""

    def __init__(self) -> None:
        self.engines: list[Watcher] = []
        self.on_first_import: Callable[[], None] | None = None
        self.launched = False
        self.packages: set[str] = set()
        """The top-level packages that an engine has watched."""
        self.loading: set[str] = set()
        """The modules that are running under this hook, which it will show to the engines as they end."""

    def launch(self) -> None:
        if self.on_first_import and not self.launched:
            self.on_first_import()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # Python holds its global import lock here, so this must never wait for another thread.
        starts = name in ROOTS and self.on_first_import and not self.launched
        if not starts and name.partition(".")[0] not in self.packages:
            return None
        spec = None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                break
        for engine in self.engines:
            spec = engine.relocate(name, spec)
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader, self)  # type: ignore[assignment]
        elif spec is not None and starts:  # a bare folder, which has no loader and so starts no launch
            from ascend_compat.apply.notice import say_missing

            say_missing(name, next(iter(spec.submodule_search_locations or ()), None))
        return spec


class _Loader:
    """Runs a module with its own loader, between the engines' steps.

    Those steps are part of the import, so a reload or a retry repeats them and no other thread sees the
    module unpatched.
    """

    def __init__(self, loader: Any, hook: Hook) -> None:
        self._loader, self._hook = loader, hook

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_loader"), name)  # a copy has no `_loader` at first

    def create_module(self, spec: ModuleSpec) -> Any:
        # Before the package is in sys.modules. Once it is, other threads import its submodules unhindered.
        if spec.name in ROOTS:
            self._hook.launch()
        return self._loader.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        name = module.__spec__.name
        module.__spec__.loader = module.__loader__ = (
            self._loader
        )  # `inspect` and `importlib.resources` ask it
        for engine in self._hook.engines:
            engine.before_import(name)
        self._hook.loading.add(name)
        try:
            self._loader.exec_module(module)
        finally:
            self._hook.loading.discard(name)
        for engine in self._hook.engines:
            engine.after_import(name)
