"""The `apply_shims` fixture. Ask for it with `pytest_plugins = ["pytest_ascend_compat"]` in conftest.py.

This module is outside the package because importing the package switches shims on for the whole run.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from ascend_compat import Shim
    from ascend_compat.resolve.loading import Entry


@pytest.fixture
def apply_shims() -> Iterator[Callable[..., Callable[[], None]]]:
    """Applies shims, given as ids or `Shim` objects, until the test ends. Returns their undo function."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASCEND_COMPAT", os.environ.get("ASCEND_COMPAT") or "0")
        from ascend_compat.apply.engine import Engine
        from ascend_compat.apply.hook import the_hook

        hook = the_hook()

    with contextlib.ExitStack() as applied:

        def apply(*shims: str | Shim) -> Callable[[], None]:
            hook.launch()  # if shims are on for the whole run, those go first
            entries = [_entry(shim) for shim in shims]
            for running in (
                entry for engine in hook.engines if isinstance(engine, Engine) for entry in engine.entries
            ):
                if any(
                    entry.shim is running.shim or (entry.file and entry.id == running.id) for entry in entries
                ):
                    pytest.fail(
                        f"shim {running.id} is on already. Apply it once; if importing ascend_compat "
                        "switched it on, run pytest with ASCEND_COMPAT=0.",
                        pytrace=False,
                    )
            engine = Engine(entries, "the versions under test")
            engine.start()
            applied.callback(engine.undo)
            return engine.undo

        yield apply


def _entry(shim: str | Shim) -> Entry:
    from ascend_compat import Shim
    from ascend_compat.resolve.catalogue import load_catalogue
    from ascend_compat.resolve.loading import Entry
    from ascend_compat.switches import as_id, listed

    if isinstance(shim, Shim):
        return Entry("under-test", shim)
    found = [
        entry
        for entry in load_catalogue(skip=listed("ASCEND_COMPAT_SKIP"))
        if as_id(entry.id) == as_id(str(shim))
    ]
    if not found:
        pytest.fail(f"no shim is called {shim!r}. Is the package that declares it installed?", pytrace=False)
    return found[0]
