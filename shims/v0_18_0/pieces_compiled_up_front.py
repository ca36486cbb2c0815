"""Graph pieces are compiled while Dynamo is still tracing, with example inputs of another fake mode."""

from typing import Any

from ascend_compat import Adapt, Has, Lacks, Shim

COMPILE = "vllm_ascend.compilation.compiler_interface:AscendCompiler.compile"


def _in_tracing_mode(inputs: list[Any]) -> list[Any]:
    from torch._guards import detect_fake_mode

    mode = detect_fake_mode()
    return [
        mode.from_tensor(each) if mode and getattr(each, "fake_mode", mode) is not mode else each
        for each in inputs
    ]


SHIM = Shim(
    since="0.18.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.18.0rc1",
    upstream_pr=35472,
    when=[
        Has("vllm.compilation.piecewise_backend", "compile_all_ranges"),
        Lacks(COMPILE, "detect_fake_mode"),
    ],
    actions=[Adapt(COMPILE, convert={"example_inputs": _in_tracing_mode})],
)
