"""Finds CANN, Huawei's toolkit, as the dynamic loader and `set_env.sh` would."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from ascend_compat.resolve.locate import read_text

PREFIXES = ("/usr/local/Ascend", "~/Ascend")
DOWNLOAD = "https://www.hiascend.com/cann"
LOADER_CACHE = Path("/etc/ld.so.cache")
DEFAULT_SCRIPTS = ("/usr/local/Ascend/ascend-toolkit/set_env.sh", "/usr/local/Ascend/nnal/atb/set_env.sh")


def loadable() -> bool:
    """Whether the loader will find the library that `import torch_npu` needs first."""
    folders = filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
    in_path = any(os.path.exists(os.path.join(folder, "libhccl.so")) for folder in folders)
    return in_path or "libhccl.so" in read_text(LOADER_CACHE)


def version() -> str | None:
    """The version of the CANN whose environment is set."""
    for home in filter(None, map(os.environ.get, ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"))):
        for pattern in ("*-linux/ascend_toolkit_install.info", "version.info", "compiler/version.info"):
            for file in Path(home).glob(pattern):
                if found := re.search(r"^version=(\S+)", read_text(file), re.MULTILINE | re.IGNORECASE):
                    return found[1]
    return None


def scripts() -> list[str]:
    """The `set_env.sh` of the toolkit and of NNAL, where they are installed."""
    for prefix in map(os.path.expanduser, PREFIXES):
        toolkits = (f"{prefix}/{name}/set_env.sh" for name in ("ascend-toolkit", "cann"))
        if toolkit := next(filter(os.path.isfile, toolkits), None):
            return list(filter(os.path.isfile, (toolkit, f"{prefix}/nnal/atb/set_env.sh")))
    return []


def source(files: list[str] | tuple[str, ...] = DEFAULT_SCRIPTS) -> str:
    return "\n".join(f"source {shlex.quote(file)}" for file in files)
