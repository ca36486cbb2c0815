"""vLLM 0.35 removed its fallbacks for torch 2.10, which the plugin still uses.

Layer names are passed as text, and graphs are split without `tuple_return`, as vLLM did on that torch.
Compiling ahead of time needed a patch to that torch, and is turned off.
"""

from typing import Any

from ascend_compat import (
    Adapt,
    Has,
    Lacks,
    Moved,
    Shim,
    Supply,
    Wrap,
)

UTILS = "vllm.utils.torch_utils"


def is_layer_name(cls: type, **options: Any) -> bool:
    return cls.__module__ == UTILS


SHIM = Shim(
    since="0.35.0",
    plugins_from="0.30.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(UTILS, "HAS_CUSTOM_CLASS"), Lacks(UTILS, "HAS_OPAQUE_TYPE")],
    actions=[
        Supply("vllm.envs:VLLM_USE_LAYERNAME", False),
        *(Supply(f"vllm.envs:VLLM_USE_{name}", False) for name in ("AOT_COMPILE", "MEGA_AOT_ARTIFACT")),
        Adapt("torch.fx.passes.split_module:split_module", drop={"tuple_return": True}),
        Supply("torch.accelerator:empty_host_cache", lambda: None),
        Moved("torch._opaque_base", to=[]),
        Supply("torch._opaque_base:OpaqueBase", object),
        Wrap(
            "torch._library.opaque_object:register_opaque_type",
            around=lambda *args, **kwargs: None,
            only_if=is_layer_name,
        ),
    ],
)
