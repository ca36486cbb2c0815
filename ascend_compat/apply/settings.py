"""Translates outdated `additional_config` keys before vLLM builds its configuration."""

from __future__ import annotations

import enum
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ascend_compat.apply.arguments import edited, is_set, leaves, read
from ascend_compat.apply.functions import CALL, Body, replace
from ascend_compat.apply.given import NotedConfig, given_paths, noted
from ascend_compat.apply.journal import ABSENT
from ascend_compat.apply.notice import acted, say
from ascend_compat.apply.step import Step
from ascend_compat.declare.setting import Setting
from ascend_compat.errors import CompatError
from ascend_compat.resolve import probe
from ascend_compat.resolve.locate import find_package

_SETTINGS = "_ascend_compat_settings"


def register(step: Step, action: Setting) -> None:
    """All shims share one wrapper, so that their renames chain and the user gets one warning."""
    owner, name = step.owner()
    if _SETTINGS not in vars(owner):
        step.set(owner, _SETTINGS, {})

        def write(body: Body) -> None:
            body.lines.append(f"{body.name(_translate_for)}(args[0], {body.name(vars(owner)[_SETTINGS])})")
            body.lines.append(f"return {CALL}")

        def write_constructor(body: Body) -> None:
            body.lines.append(
                f"{body.name(_note_given)}(args[0], kwargs, {body.name(vars(owner)[_SETTINGS])})"
            )
            body.lines.append(f"return {CALL}")

        replace(step, owner, name, write)
        for kind in (owner, *owner.__subclasses__()):  # each dataclass has a constructor of its own
            if "__init__" in vars(kind):
                replace(step, kind, "__init__", write_constructor)
    settings = vars(owner)[_SETTINGS]
    settings[action] = step.id
    step.on_undo(lambda: settings.pop(action))


def _note_given(engine_args: Any, keywords: dict[str, Any], settings: Collection[Setting]) -> None:
    """Without an outdated key, the arguments are left exactly as they are."""
    outdated = any(read(keywords, setting.source) is not ABSENT for setting in settings)
    if outdated and type(keywords["additional_config"]) is dict:
        keywords["additional_config"] = noted(engine_args, keywords)


def _translate_for(engine_args: Any, shims: Mapping[Setting, str]) -> None:
    for setting in translate(engine_args, list(shims)):
        acted(shims[setting])


def translate(engine_args: Any, settings: Sequence[Setting]) -> list[Setting]:
    """Returns those that applied."""
    config, given = engine_args.additional_config, set[str]()
    if isinstance(config, NotedConfig):
        engine_args.additional_config = dict(config)
        if any(_Translation(engine_args, ()).needs(setting) for setting in settings):  # spare the parsing
            given.update(given_paths(engine_args, config))
    translation = _Translation(engine_args, given)
    # A key may have moved twice. Only what no rename has taken is dropped.
    waiting = sorted(settings, key=lambda setting: not setting.homes)
    while setting := next(filter(translation.needs, waiting), None):
        waiting.remove(setting)
        translation.apply(setting)
    if translation.args is not engine_args:
        vars(engine_args).update(vars(translation.args))
        say(translation.warning())
    return [setting for setting in settings if setting not in waiting]


class _Translation:
    def __init__(self, engine_args: Any, given: Collection[str]) -> None:
        self.args = engine_args
        self.given = given  # the engine arguments that the user gave, even at their defaults
        self.written: dict[str, str] = {}  # each new path, and the user's key that it came from
        self.overridden: list[str] = []
        self.dropped: list[str] = []

    def needs(self, setting: Setting) -> bool:
        if read(self.args, setting.source) is ABSENT:
            return False
        if setting.when:
            plugin = find_package("vllm_ascend")
            if not (plugin and probe.hold(setting.when, "vllm_ascend", plugin)):
                return False
        return setting.only_if is None or bool(setting.only_if(self.args))

    def apply(self, setting: Setting) -> None:
        old = read(self.args, setting.source)
        keys = [self.written.pop(path, _spelling(path)) for path in leaves(setting.source, old)]
        self.args = edited(self.args, setting.source, ABSENT)
        try:
            value = setting.convert(old) if setting.convert and old is not None else old
        except (TypeError, ValueError) as error:
            raise CompatError(f"additional_config: {keys[0]}={old!r} cannot be translated: {error}") from None
        homes = [home for home in setting.homes if self._exists(home)]
        if value is None or not homes:
            self.dropped += keys
            return
        for home in homes:
            if winner := self._winner(home, setting.rivals):
                self.overridden.append(f"{keys[0]} (by {self.written.get(winner, _spelling(winner))})")
            else:
                self.args = edited(self.args, home, value)
                self.written[home] = keys[0]

    def _winner(self, home: str, rivals: Sequence[str]) -> str | None:
        """What the user set that overrides a value for `home`. A rival that is switched off is no rival."""
        for path in (home, *rivals):
            value = read(self.args, path)
            given = path in self.given and value is not None and value is not ABSENT
            if is_set(self.args, path) or (given and (path == home or value is not False)):
                return path
        return None

    def _exists(self, path: str) -> bool:
        return path.startswith("additional_config.") or read(self.args, path) is not ABSENT

    def warning(self) -> str:
        new = [f"{key} -> {path}={_shown(read(self.args, path))}" for path, key in self.written.items()]
        parts = {"Now spelled": new, "Overridden": self.overridden, "No equivalent, so ignored": self.dropped}
        lists = [f"{title}: {'; '.join(dict.fromkeys(items))}." for title, items in parts.items() if items]
        return " ".join(["warning: additional_config has outdated keys.", *lists])


def _spelling(path: str) -> str:
    return path.removeprefix("additional_config.")


def _shown(value: Any) -> str:
    return repr(value.name if isinstance(value, enum.Enum) else value)
