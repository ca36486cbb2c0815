"""The worker's side of a rehearsal. vLLM imports it before it loads a model."""

from __future__ import annotations

import hashlib
import re
from typing import Any

from vllm.distributed import get_tensor_model_parallel_rank
from vllm.model_executor.model_loader.dummy_loader import DummyModelLoader

from ascend_compat.resolve.features import feature_files
from ascend_compat.support import recognition
from ascend_compat.verify.inside.miniature import seeded
from ascend_compat.verify.inside.witness import Witness

#: Modules that came or went around the same weights: the experts' in vLLM 0.24, and Gemma 4's in 0.31.
_MOVED = re.compile(r"\.routed_experts|\.moe(?=\.experts)|\.(moe|router)(?=\.per_expert_scale)")
_filled: list[str] = []


def _fill(loader: object, model: Any, model_config: object) -> None:
    """vLLM's own dummy weights are so small that every token is as likely as the next."""
    tensors = {_MOVED.sub("", name): each for name, each in model.named_parameters()}
    seeded.refuse_large(tensors)
    for name, tensor in sorted(tensors.items()):
        sharded = tensor.ndim > 1 and not name.endswith("gate.weight")
        tensor.data.copy_(seeded.seeded(name, tensor, get_tensor_model_parallel_rank() * sharded))
        _filled.append(f"{name} {tuple(tensor.shape)}")
    print("Filled in:", "; ".join(_filled))


DummyModelLoader.load_weights = _fill


class Rehearsing(Witness):
    profiles = False  # a command needs no evidence

    def pools(self) -> bool:
        return bool(self.vllm_config.model_config.runner_type == "pooling")

    def witnessed(self) -> dict[str, object]:
        return {
            **super().witnessed(),
            "features": recognition.in_config(feature_files(), self.vllm_config),
            "weights": hashlib.sha256(repr(_filled).encode()).hexdigest(),
        }
