"""What `import ascend_compat` does: waits for vLLM, in this process and in its children."""

from __future__ import annotations

import os
import sys

from ascend_compat import switches
from ascend_compat.apply.hook import ROOTS, the_hook

BOOT = os.path.join(os.path.dirname(os.path.realpath(__file__)), "boot")


def arm() -> None:
    if switches.is_off():
        return
    # A word that means nothing stays, for the launch to refuse.
    os.environ["ASCEND_COMPAT"] = os.environ.get("ASCEND_COMPAT", "").strip() or "1"
    if not _has_startup_stub():
        boot_children()
    the_hook().on_first_import = _launch
    if any(root in sys.modules for root in ROOTS):
        _launch()


def _launch() -> None:
    from ascend_compat.apply.launch import launch  # a Python that never imports vLLM never pays for this

    launch(the_hook())


def boot_children() -> None:
    """Reach child Pythons that do not have `ascend_compat.pth` in their site-packages."""
    paths = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    if BOOT not in paths:
        os.environ["PYTHONPATH"] = os.pathsep.join([BOOT, *paths])


def _has_startup_stub() -> bool:
    site = sys.modules.get("site")  # absent under `python -S`
    folders = [*site.getsitepackages(), site.ENABLE_USER_SITE and site.USER_SITE] if site else []
    return any(folder and os.path.exists(os.path.join(folder, "ascend_compat.pth")) for folder in folders)
