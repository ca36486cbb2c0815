"""A compiler gives the factors of its cache key, and one that defines the old hash is turned away."""

from typing import Any

from ascend_compat import (
    Has,
    Shim,
    Supply,
    Wrap,
)

BASE = "vllm.compilation.compiler_interface:CompilerInterface"
COMPILER = "vllm_ascend.compilation.compiler_interface:AscendCompiler"


def unless_the_plugins(check: Any, cls: type, **kwargs: Any) -> None:
    if not cls.__module__.startswith("vllm_ascend."):
        check(cls, **kwargs)


def compile_factors(compiler: Any, vllm_config: Any) -> dict[str, str]:
    return {"hash": compiler.compute_hash(vllm_config)}


SHIM = Shim(
    since="0.34.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{BASE}.compile_factors")],
    actions=[
        Wrap(f"{BASE}.__init_subclass__", around=unless_the_plugins),
        Supply(f"{COMPILER}.compile_factors", compile_factors),
    ],
)
