"""A small tokenizer for a model that comes without one, and a config whose vocabulary is as small."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

SIZE = 1024
#: The keys of a config that hold the size of a vocabulary, and those that hold ids of tokens.
SIZES = re.compile(r"\w*vocab_size\w*|embedding_size")
TOKENS = re.compile(r"\w*token_(ids?|index)")
_FILES = ("tokenizer.json", "tokenizer_config.json", "tekken.json", "vocab.*", "*.model", "*.tiktoken")
#: Some models look these tokens up as they are built.
_MEDIA = ("image", "video", "audio", "vision_bos", "vision_eos", "audio_bos", "audio_eos")
_SPECIAL = {f"{name}_token": f"<{name}>" for name in _MEDIA}
_CHAT = "{% for message in messages %}{{ message.role }}: {{ message.content }}\n{% endfor %}assistant:"


def has_tokenizer(folder: Path) -> bool:
    return any(file for pattern in _FILES for file in folder.glob(pattern))


def write_tokenizer(folder: Path) -> None:
    """Write a tokenizer with a token for each byte."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    tokens = [*sorted(pre_tokenizers.ByteLevel.alphabet()), *_SPECIAL.values()]
    tokens += [f"<|{index}|>" for index in range(len(tokens), SIZE)]
    tokenizer = Tokenizer(models.BPE({token: index for index, token in enumerate(tokens)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "eos_token": tokens[-1],
        "extra_special_tokens": _SPECIAL,
        "chat_template": _CHAT,
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(settings), encoding="utf-8")


def shrunk(value: Any, key: str = "") -> Any:
    """Return a config, or one of its values, with each vocabulary and each token's id below `SIZE`."""
    if isinstance(value, dict):
        return {name: shrunk(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [shrunk(each, key) for each in value]
    if type(value) is not int or value < SIZE:
        return value
    if TOKENS.fullmatch(key):
        return SIZE - 1 - value % 32  # no text has the last 32 tokens
    return SIZE if SIZES.fullmatch(key) else value
