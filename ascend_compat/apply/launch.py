"""What happens when vLLM is first imported: resolve, select, say so, apply."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterable
from types import ModuleType

from ascend_compat import switches
from ascend_compat.apply import cache_key, known_breaks, ray_workers
from ascend_compat.apply.engine import Engine
from ascend_compat.apply.guard import Guard
from ascend_compat.apply.hook import ROOTS, Hook
from ascend_compat.apply.libraries import LibraryFinder
from ascend_compat.apply.notice import say, say_missing
from ascend_compat.apply.request_guard import RequestGuard
from ascend_compat.declare.actions import Action, Gate
from ascend_compat.declare.setting import Setting
from ascend_compat.declare.shim import Shim
from ascend_compat.declare.subjects import Launch
from ascend_compat.errors import CompatError, UnsupportedError
from ascend_compat.resolve import evidence
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.features import BASIC
from ascend_compat.resolve.identify import identify, parse
from ascend_compat.resolve.loading import Entry
from ascend_compat.resolve.locate import find_package
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.support import messages
from ascend_compat.support.admit import admit, check_allowed_words
from ascend_compat.support.assessment import GATES_SHIM, Assessment, assess, nearest_working, skipped

# These only build the configuration. Nobody saves or compiles them, so a shim on them may come late.
_CONFIGURING = (
    Setting.target,
    "vllm.config.vllm:VllmConfig.__post_init__",
    "vllm_ascend.platform:NPUPlatform.check_and_update_config",
)
_lock = threading.RLock()


def launch(hook: Hook) -> None:
    """Runs to its end once. After an error it runs again, so a retried import is never left without shims."""
    with _lock:
        if hook.launched:
            return
        pair = _resolve()
        engine = pair and _engine(pair)
        if engine:
            engine.watch()
        hook.launched = True
    if pair and engine:
        try:
            engine.catch_up()  # outside the lock, since it may wait for a thread that imports vLLM
        except BaseException:
            hook.launched = False
            raise
        sys.meta_path.append(LibraryFinder(pair))
        _announce(pair)


def _resolve() -> Assessment | None:
    switches.is_on("ASCEND_COMPAT")  # raises for a word that means nothing
    for name, meant in switches.misspelt().items():
        say(f"warning: ignoring {name}. Did you mean {meant}?")
    vllm, plugin = map(find_package, ROOTS)
    if not (vllm and plugin and all((path / "__init__.py").is_file() for path in (vllm, plugin))):
        for name, path in zip(ROOTS, (vllm, plugin), strict=True):
            if not (path and (path / "__init__.py").is_file()):
                say_missing(name, path)
        if switches.is_strict():
            raise UnsupportedError(
                "ASCEND_COMPAT_STRICT refuses a broken install. Run `ascend-compat doctor`."
            )
        return None
    matrix = load_matrix()
    pair = assess(identify(vllm, matrix), identify(plugin, matrix), matrix, skip=skipped())
    _admit(pair)
    return pair


def _engine(pair: Assessment) -> Engine:
    entries = [*true_gates(pair), *pair.shims]
    own: dict[str, Iterable[Action]] = {"ray-workers": [ray_workers.action(pair)]}
    if any(action.target not in _CONFIGURING for entry in entries for action in entry.shim.actions):
        _require_in_time(pair)
        own["cache-key"] = [cache_key.CacheKey("vllm.envs:environment_variables", fingerprint(entries))]
    if pair.limitations:
        guard = Guard(pair)
        own["guard"] = [*guard.actions(), *RequestGuard(guard).actions(), *known_breaks.actions(pair)]
    return Engine(entries, str(pair), own)


def _admit(pair: Assessment) -> None:
    """Refuse a pair on which no launch may go on."""
    check_allowed_words(pair.limitations, os.environ)
    refused = admit(pair.limitations, Launch(features=[BASIC], variables=os.environ)).refused
    if not refused:
        return
    pairs = "; ".join(
        f"vllm-ascend {a} on vLLM {b}" for a, b in nearest_working(pair.vllm, pair.plugin, pair.matrix)
    )
    nearest = f" Nearest working pairs: {pairs}." if pairs else ""
    cause = messages.no_launch(pair, refused)
    raise UnsupportedError(f"{cause}{nearest} `ascend-compat doctor` prints the install commands.")


def true_gates(pair: Assessment) -> list[Entry]:
    """Answer the plugin's gates from the code, wherever a label or VLLM_VERSION would mislead them."""
    variable = os.environ.get("VLLM_VERSION")
    seen = parse(evidence.build_labels(pair.vllm.path).version if variable is None else variable)
    if pair.believes:
        misled = seen != parse(pair.believes)
    else:  # not a release: the user's word stands, unless this is the very commit the plugin pinned
        misled = seen is None or (pair.native and not seen.is_devrelease)
    return [Entry(GATES_SHIM, Shim(since="0", actions=[Gate(pair.believes)]))] if misled else []


def _require_in_time(pair: Assessment) -> None:
    """vLLM can be patched late. The plugin cannot: it saves vLLM's functions and takes branches."""
    early = sorted(name for name, module in sys.modules.copy().items() if _is_plugins_code(name, module))
    if early:
        raise CompatError(
            f"ascend_compat was imported too late for {pair}: {', '.join(early[:3])} had already run without "
            "shims. Put `import ascend_compat` before `import vllm`, or set ASCEND_COMPAT=1."
        )


def _is_plugins_code(name: str, module: object) -> bool:
    """A stub has run nothing, and what the plugin's build writes is only data."""
    package, _, rest = name.partition(".")
    if package != "vllm_ascend" or not rest or f"{rest}.py" in evidence.GENERATED:
        return False
    return isinstance(module, ModuleType) and "__file__" in vars(module)


def _announce(pair: Assessment) -> None:
    variable = os.environ.get("VLLM_VERSION")
    if variable is not None and true_gates(pair) and variable.removeprefix("v") != pair.vllm.release:
        say(f"warning: ignoring VLLM_VERSION={variable}, since the installed code is vLLM {pair.vllm}.")
    count = f"{len(pair.shims)} shim{'' if len(pair.shims) == 1 else 's'}"
    if pair.status == "bridged":
        say(f"{pair}, bridged by {count}.")
    elif pair.status == "partial":
        say(f"{pair}, partly bridged by {count}.")
    elif pair.status != "native":
        say(f"{pair} is {pair.status}; applying {count}. Try `ascend-compat verify`.")
