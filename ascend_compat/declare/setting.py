"""The action that translates an outdated launch setting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from ascend_compat.declare.actions import Action, Function
from ascend_compat.declare.fields import is_dotted, is_list_of, require
from ascend_compat.declare.probes import Probe


@dataclass(eq=False, repr=False)
class Setting(Action):
    """An outdated `key` of `additional_config`, with dots for nesting.

    Its value goes to other keys (`to`) or to vLLM's engine arguments (`argument`), except where the user has
    set those, or one of the engine arguments in `unless`. With neither, the key and all under it are dropped.
    It applies where the probes in `when` hold on the plugin, and `only_if(engine_args)` is true.
    """

    target: str = field(default="vllm.engine.arg_utils:EngineArgs.create_engine_config", init=False)
    key: str
    _: KW_ONLY
    to: str | Sequence[str] = ()
    argument: str | Sequence[str] = ()
    convert: Function | None = None
    unless: Sequence[str] = ()
    when: Sequence[Probe] = ()
    only_if: Function | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require(is_dotted(self.key), self, "key", "a key of additional_config")
        for name in ("to", "argument", "unless"):
            paths = _listed(getattr(self, name))
            require(is_list_of(paths, str) and all(map(is_dotted, paths)), self, name, "dotted names")
        inside = any(f"{path}.".startswith(f"{self.key}.") for path in _listed(self.to))
        require(not inside, self, "to", "a place outside the key")
        for name in ("convert", "only_if"):
            require(getattr(self, name) is None or callable(getattr(self, name)), self, name, "a function")
        on_plugin = is_list_of(self.when, Probe) and all(each.package != "vllm" for each in self.when)
        require(on_plugin, self, "when", "a list of Has and Lacks on vllm_ascend")

    @property
    def source(self) -> str:
        """Like `homes` and `rivals`, a path from the engine arguments."""
        return f"additional_config.{self.key}"

    @property
    def homes(self) -> tuple[str, ...]:
        return (*(f"additional_config.{key}" for key in _listed(self.to)), *_listed(self.argument))

    @property
    def rivals(self) -> Sequence[str]:
        return _listed(self.unless)


def _listed(paths: str | Sequence[str]) -> Sequence[str]:
    return [paths] if isinstance(paths, str) else paths
