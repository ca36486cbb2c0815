"""The one import hook. It is loaded by every Python that has shims on, so it imports only `os` and `sys`."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

    from ascend_compat.apply.engine import Engine

ROOTS = ("vllm", "vllm_ascend")
BOOT = os.path.join(os.path.dirname(os.path.realpath(__file__)), "boot")


def switched(variable: str, default: bool) -> bool:
    value = os.environ.get(variable, "").strip().lower()
    return value not in ("0", "false", "no", "off") if value else default


def arm() -> None:
    """Wait for vLLM, in this process and in its children."""
    if not switched("ASCEND_COMPAT", True):
        return
    os.environ["ASCEND_COMPAT"] = "1"
    if not _has_startup_stub():
        boot_children()
    hook = the_hook()
    if any(root in sys.modules for root in ROOTS):
        hook.launch()


def boot_children() -> None:
    """Reach child Pythons that do not have `ascend_compat.pth` in their site-packages."""
    paths = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    if BOOT not in paths:
        os.environ["PYTHONPATH"] = os.pathsep.join([BOOT, *paths])


def _has_startup_stub() -> bool:
    site = sys.modules.get("site")
    folders = [*site.getsitepackages(), site.ENABLE_USER_SITE and site.USER_SITE] if site else []
    return any(folder and os.path.exists(os.path.join(folder, "ascend_compat.pth")) for folder in folders)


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
        self.engines: list[Engine] = []
        self.launched = not switched("ASCEND_COMPAT", True)
        self.resolving = False

    def launch(self) -> None:
        if not self.launched:
            from ascend_compat.apply.launch import launch

            launch(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        starts = name in ROOTS and not self.launched
        if not starts and not any(engine.watches(name) for engine in self.engines):
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        for engine in self.engines:
            spec = engine.relocate(name, spec)
        if spec is not None and spec.loader is not None:
            spec.loader = _Loader(spec.loader, self)  # type: ignore[assignment]
        elif spec is not None and starts:
            from ascend_compat.apply.launch import report_shadow

            report_shadow(spec)
        return spec


class _Loader:
    """Runs a module with its own loader, between the engines' steps.

    Those steps are part of the import, so a reload or a retry repeats them and no other thread sees the
    module unpatched.
    """

    def __init__(self, loader: Any, hook: Hook) -> None:
        self._loader, self._hook = loader, hook

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_loader"), name)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        name = module.__spec__.name
        module.__spec__.loader = module.__loader__ = self._loader
        if name in ROOTS:
            self._hook.launch()
        for engine in self._hook.engines:
            engine.before_import(name)
        self._loader.exec_module(module)
        for engine in self._hook.engines:
            engine.after_import(name)
