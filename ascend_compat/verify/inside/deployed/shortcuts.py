"""Spares a deployment the work that cannot change its comparison with the native pair."""

from __future__ import annotations

import importlib
import re
import time
from typing import Any

#: The plugin's own rotary kernels, each with the arguments that it writes. They loop over tokens and heads.
_OPAQUE_KERNELS = {
    "_triton_rope": "[qk]_ptr",
    "_triton_rope_siso": "qk_ptr",
    "split_qkv_rmsnorm_mrope_kernel": "out_([qkv]|gate|index_[qk])_ptr",
    "split_qkv_rmsnorm_rope_kernel": "[qkv]_gm_ptr",
    "split_qkv_rmsnorm_rope_simt_kernel": "[qkv]_gm_ptr",
}
_LONGEST_SLEEP = 0.1


def make_slow_kernels_opaque() -> None:
    """Both pairs have the same plugin, so equal arguments would give equal results."""
    graphs, opaque = map(importlib.import_module, ("torch_npu.graphs", "torch_npu.opaque"))
    executor = importlib.import_module("triton.runtime.interpreter").GridExecutor
    interpret = executor.__call__

    def call(self: Any, *args: Any, **kwargs: Any) -> None:
        name, named = self.fn.__name__, {**dict(zip(self.arg_names, args, strict=False)), **kwargs}
        payload = named.get("out_index_payload_ptr")  # as integers it holds positions, which must be right
        if name not in _OPAQUE_KERNELS or not (payload is None or payload.is_floating_point()):
            interpret(self, *args, **kwargs)
            return
        written = [each for key, each in named.items() if re.fullmatch(_OPAQUE_KERNELS[name], key)]

        def fill() -> list[int]:
            opaque.seeded(name, None, written)
            return [each.data_ptr() for each in written if each is not None]

        graphs.launch(f"triton.{name}", {**named, "grid": self.grid}, fill)

    executor.__call__ = call


def poll_sooner() -> None:
    """A KV connector looks only every three seconds whether its thread has started."""
    sleep = time.sleep
    time.sleep = lambda seconds: sleep(min(float(seconds), _LONGEST_SLEEP))
