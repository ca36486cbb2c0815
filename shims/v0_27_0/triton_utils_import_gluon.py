"""vllm.triton_utils imports Gluon and `_aggregate`, for GPU kernels. triton-ascend 3.2 lacks both."""

import importlib.util
import sys
from types import ModuleType

from ascend_compat import Has, Lacks, Run, Shim


def add_placeholders() -> None:
    importing = sys.modules["vllm.triton_utils.importing"]
    if not importing.HAS_TRITON:
        return
    import triton.language.core

    vars(triton.language.core).setdefault("_aggregate", lambda cls: cls)
    try:
        importlib.import_module("triton.experimental.gluon")
    except ImportError:
        # What vLLM puts in their place where there is no Triton at all.
        gluon, experimental = importing.TritonLanguagePlaceholder(), ModuleType("triton.experimental")
        gluon.language = importing.TritonLanguagePlaceholder()
        vars(experimental)["gluon"] = gluon
        sys.modules.update({"triton.experimental": experimental, "triton.experimental.gluon": gluon})


SHIM = Shim(
    since="0.27.0",
    adapted_in="0.27.1rc1",
    when=[Has("vllm.triton_utils", "gluon"), Lacks("vllm_ascend", "_aggregate")],
    actions=[Run("vllm.triton_utils.importing", add_placeholders)],
)
