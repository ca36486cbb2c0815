"""The LoRA layer classes became an ordered tuple, and the plugin adds its own as to a set."""

from collections.abc import Callable

from ascend_compat import Has, Shim, Wrap

REFRESH = "vllm_ascend.lora.utils:refresh_all_lora_classes"


def _appending(refresh: Callable[[], None]) -> None:
    from vllm.lora import utils

    known = utils._all_lora_classes
    added = utils._all_lora_classes = set[type]()
    try:
        refresh()
    finally:
        utils._all_lora_classes = (*known, *sorted(added.difference(known), key=str))


SHIM = Shim(
    since="0.20.0",
    plugins_from="0.14.0rc1",
    adapted_in="0.20.2rc1",
    upstream_pr=35077,
    when=[Has("vllm.lora.utils:_all_lora_classes", "tuple["), Has(REFRESH, "_all_lora_classes.add(")],
    actions=[Wrap(REFRESH, around=_appending)],
    covers=["vllm.lora.utils._all_lora_classes"],
)
