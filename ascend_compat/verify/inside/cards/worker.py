"""The worker's side of a user's own command on real cards."""

from __future__ import annotations

from ascend_compat.resolve.features import feature_files
from ascend_compat.support import recognition
from ascend_compat.verify.inside.witness import Witness


class Serving(Witness):
    profiles = False  # a command needs no evidence

    def kind_of_model(self) -> str:
        model = self.vllm_config.model_config
        if model.runner_type == "pooling":
            return "pools"
        images = model.is_multimodal_model and model.multimodal_config.get_limit_per_prompt("image")
        return "sees" if images and hasattr(model.hf_config, "vision_config") else "writes"

    def witnessed(self) -> dict[str, object]:
        return {
            **super().witnessed(),
            "features": recognition.in_config(feature_files(), self.vllm_config),
            "architecture": self.vllm_config.model_config.architectures[0],
        }
