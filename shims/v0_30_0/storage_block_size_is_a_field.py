"""MLA specs are given a storage block size when they are made. The plugin's spec works out its own."""

from typing import Any

from ascend_compat import (
    Has,
    Run,
    Shim,
    UnsupportedError,
)


def agree(spec: Any, size: int | None) -> None:
    if size not in (None, spec.block_size):
        raise UnsupportedError("This model's KV cache needs vllm-ascend 0.28.0rc1 or later.")


def accept_the_field() -> None:
    from vllm_ascend.core.kv_cache_interface import AscendMLAAttentionSpec as Spec

    Spec.storage_block_size = Spec.storage_block_size.setter(agree)


SHIM = Shim(
    since="0.30.0",
    until="0.32.0",
    plugins_from="0.27.1rc1",
    adapted_in="0.28.0rc1",
    when=[Has("vllm.v1.kv_cache_interface:MLAAttentionSpec", "storage_block_size: int | None")],
    actions=[Run("vllm_ascend.core.kv_cache_interface", accept_the_field)],
)
