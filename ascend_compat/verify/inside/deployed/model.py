"""Writes the small files of a deployment's model: its config, a tokenizer and, if it sees, a processor."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from ascend_compat.errors import CompatError
from ascend_compat.verify.inside.job import main
from ascend_compat.verify.inside.miniature import vocabulary
from ascend_compat.verify.inside.miniature.defaults import defaults
from ascend_compat.verify.inside.miniature.model_sizes import MODELS

#: The parsers of reasoning and of tool calls look these up as the server starts.
_PARSED = """
    <think> </think> <mm:think> </mm:think> <tool_call> </tool_call> <minimax:tool_call> </minimax:tool_call>
    <|tool_calls_section_begin|> <|tool_calls_section_end|> <|tool_call_begin|> <|tool_call_end|>
    <|channel> <channel|> <|tool_call> <tool_call|> <|assistant|> <tool_calls> </tool_calls> <|media_pad|>
    <\uff5ctool\u2581calls\u2581begin\uff5c> <\uff5ctool\u2581calls\u2581end\uff5c>
"""
_QWEN_VISION = {
    "vision_start_token_id": "<|vision_start|>",
    "vision_end_token_id": "<|vision_end|>",
    "image_token_id": "<|image_pad|>",
    "video_token_id": "<|video_pad|>",
}
_QWEN_CHAT = (
    "{% for message in messages %}{% for part in message.content %}{% if part.type == 'text' %}"
    "{{ part.text }}{% else %}<|vision_start|><|image_pad|><|vision_end|>{% endif %}{% endfor %}{% endfor %}"
)
#: Kimi loads its image processor even for text. Before vLLM 0.30 that is a class which the publisher ships.
_KIMI_PROCESSOR = {
    "auto_map": {"AutoImageProcessor": "one_token.OneToken"},
    "media_proc_cfg": {
        **dict.fromkeys(("in_patch_limit", "in_patch_limit_each_frame", "in_patch_limit_video"), 16),
        "fixed_output_tokens": None,
        "image_mean": [0.5] * 3,
        "image_std": [0.5] * 3,
        "merge_kernel_size": 2,
        "patch_limit_on_one_side": 4,
        "patch_size": 14,
        "temporal_merge_kernel_size": 4,
    },
}
_ONE_TOKEN = """
import torch
from transformers import BaseImageProcessor, BatchFeature


class OneToken(BaseImageProcessor):
    num_frames_per_chunk = 1

    def media_tokens_calculator(self, chunk):
        return 1

    def preprocess(self, chunks, return_tensors=None):
        pixels, grids = torch.zeros(4 * len(chunks), 3, 14, 14), torch.tensor([[1, 2, 2]] * len(chunks))
        return BatchFeature({"pixel_values": pixels, "grid_thws": grids})
"""


def write(folder: str, architecture: str, model_type: str, sizes: dict[str, Any], images: bool) -> None:
    """`sizes` are what differs from the defaults of the config class. `images` adds Qwen's processor."""
    MODELS[architecture] = model_type, sizes
    found = defaults([architecture], "sizes")[architecture]
    if "error" in found:
        raise CompatError(f"the config of {architecture} could not be made: {found['error']}")
    config = vocabulary.shrunk(found["config"]) | {"architectures": [architecture], "dtype": "bfloat16"}
    ids = _write_tokenizer(Path(folder), [*_PARSED.split(), *_QWEN_VISION.values()])
    if images:
        config |= {key: ids[token] for key, token in _QWEN_VISION.items()}
        _write_processor(folder, config["vision_config"]["patch_size"])
    elif architecture.startswith("Kimi"):
        Path(folder, "preprocessor_config.json").write_text(json.dumps(_KIMI_PROCESSOR), encoding="utf-8")
        Path(folder, "one_token.py").write_text(_ONE_TOKEN, encoding="utf-8")
    Path(folder, "config.json").write_text(json.dumps(config), encoding="utf-8")


def _write_tokenizer(folder: Path, special: list[str]) -> dict[str, int]:
    """Write a token for each byte, and `special` in the place of unused ones. Return the ids of all."""
    vocabulary.write_tokenizer(folder)
    file = folder / "tokenizer.json"
    tokenizer = json.loads(file.read_bytes())
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    for index, token in enumerate(special, vocabulary.SIZE // 2):
        ids[token] = ids.pop(f"<|{index}|>")
        switches = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized", "special"), False)
        tokenizer["added_tokens"].append({"id": index, "content": token, **switches})
    file.write_text(json.dumps(tokenizer), encoding="utf-8")
    return ids


def _write_processor(folder: str, patch_size: int) -> None:
    import transformers

    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=f"{folder}/tokenizer.json", eos_token=f"<|{vocabulary.SIZE - 1}|>"
    )
    size = {"shortest_edge": 64 * 64, "longest_edge": 128 * 128}
    images = transformers.Qwen2VLImageProcessor(patch_size=patch_size, size=size)
    videos = transformers.Qwen3VLVideoProcessor(size=size)
    transformers.Qwen3VLProcessor(images, tokenizer, videos, _QWEN_CHAT).save_pretrained(folder)


if __name__ == "__main__":
    main(write)
