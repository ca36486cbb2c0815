"""Shrinks a `config.json`. Sizes of heads, rope, windows and routing stay as they are."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ascend_compat.verify.inside.miniature import vocabulary

Config = dict[str, Any]

_LAYERS = re.compile(r"(vt_)?num_hidden_layers|num_layers|n_layer|depth|encoder_layers")
_HEADS = re.compile(r"(vt_)?num_attention_heads|num_heads|n_head")
_HIDDEN = re.compile(r"(vt_)?hidden_size|n_embd|embed_dim")
#: What another part calls the width of the text.
_TEXT_WIDTH = re.compile(r"(out|text|target)_hidden_size|hidden_size|projection_dim|output_dim")
_PERIODS = re.compile(r".*(_interval|_freq|_pattern|sparse_step|_period)")
_STARTS = re.compile(r"first_k_dense_replace|num_dense_layers|moe_layer_start_index|num_hash_layers")
_LAYER_NUMBERS = re.compile(r".*(layers|_indexes|layer_ids|layer_indices)")
_PART = re.compile(r"(?!quant|compression|per_layer)\w+_config")
_TOWER_OUTPUTS = re.compile(r"vision_feature_layers?|vit_layers")
_ROUTED_WIDTH = re.compile(r"moe_intermediate_size")
_WIDTHS = re.compile(r"(?!moe_intermediate_size).*intermediate_size\w*|\w*ffn_hidden_size|n_inner")
_LORA_RANKS = re.compile(r"[qo]_lora_rank")
_EXPERTS = re.compile(r"n_routed_experts|(moe_)?num_(local_)?experts")
_CHOSEN = re.compile(r"num_experts_per_tok(en)?|experts_per_token|moe_top_?k|n_group|num_expert_group")
_CHOSEN_GROUPS = re.compile(r"topk_group")
_KEY_HEADS = re.compile(r"linear_num_key_heads|num_attention_groups")
_VALUE_HEADS = re.compile(r"linear_num_value_heads")
HIDDEN = 256


class Layout(NamedTuple):
    """How many ranks the shrunk model must be divisible among."""

    tensor: int = 2
    experts: int = 0
    """The ranks of expert parallelism, if that is on."""

    @property
    def heads(self) -> int:
        return 2 * self.tensor

    @property
    def largest(self) -> dict[re.Pattern[str], int]:
        """The largest value that is kept, for each kind of size."""
        return {
            _ROUTED_WIDTH: 256 if self.experts else 128 * self.tensor,
            _WIDTHS: 128 * self.tensor,
            _LORA_RANKS: 256,
            _EXPERTS: max(8, 2 * self.experts),
            _CHOSEN: 2,
            _CHOSEN_GROUPS: 1,
            _KEY_HEADS: self.tensor,
            _VALUE_HEADS: 2 * self.tensor,
        }


TWO_RANKS = Layout()
_SIZES = (
    _LAYERS,
    _HEADS,
    _HIDDEN,
    *TWO_RANKS.largest,
    vocabulary.SIZES,
    vocabulary.TOKENS,
    re.compile(r"num_key_value_heads|head_dim|layer_types"),
)


def completed(written: Config, loaded: Config) -> Config:
    """With the sizes that the file leaves to its config class, which would stay full."""
    sizes = {
        key: each for key, each in loaded.items() if each and any(size.fullmatch(key) for size in _SIZES)
    }
    parts = {key: completed(each, loaded.get(key) or {}) for key, each in _parts(written)}
    return sizes | written | parts


def text_of(config: Config) -> Config:
    """The part that describes the language model."""
    for key in ("text_config", "llm_config", "language_config", "thinker_config"):
        if config.get(key):
            return text_of(config[key])
    return config


def layers_of(config: Config) -> int:
    return _value(text_of(config), _LAYERS)


def shrunk(
    config: Config, *, least: int = 2, formats: Sequence[object] = (), layout: Layout = TWO_RANKS
) -> Config:
    """The language model keeps at least `least` layers. `formats` says how each layer is quantised."""
    text = text_of(config)
    widths = {_value(text, _HIDDEN): _width(text, layout)}

    def shrink(part: Config) -> Config:
        small = _thinner(part, least, formats, layout) if part is text else _thinner(part, 2, (), layout)
        small |= {key: _within_two(each) for key, each in part.items() if _TOWER_OUTPUTS.fullmatch(key)}
        if part is not text:
            if part.get("head_dim") and _value(part, _HEADS) * part["head_dim"] == _value(part, _HIDDEN):
                small[_key(part, _HIDDEN)] = _value(small, _HEADS) * part["head_dim"]  # towers insist on it
            shared = (key for key in part if _TEXT_WIDTH.fullmatch(key) and key != _key(part, _HIDDEN))
            small |= {key: widths[part[key]] for key in shared if part[key] in widths}
        return small | {key: shrink(each) for key, each in _parts(part)}

    return shrink(config)


def with_draft_layers_moved(names: Any, config: Config, small: Config) -> Any:
    """A draft head is numbered as the layers after the last, in whatever JSON names weights."""
    was, now = layers_of(config), layers_of(small)
    moves = {was + each: now + each for each in range(text_of(config).get("num_nextn_predict_layers") or 0)}
    moves = {new: old for old, new in moves.items()} | moves
    moved = re.sub(
        r"(?<=layers\.)\d+\b", lambda number: str(moves.get(int(number[0]), number[0])), json.dumps(names)
    )
    return json.loads(moved)


def formats_by_layer(description: Mapping[str, object], layers: int) -> list[frozenset[str]]:
    """From Huawei's `quant_model_description.json`."""
    formats: list[set[str]] = [set() for _ in range(layers)]
    for name, kind in description.items():
        if (number := re.search(r"layers\.(\d+)\.", name)) and int(number[1]) < layers:
            formats[int(number[1])].add(str(kind))
    return list(map(frozenset, formats))


def differences(config: Config, small: Config, under: str = "") -> Iterator[str]:
    for key, each in config.items():
        if type(each) is int and small[key] != each:
            yield f"{under}{key}: {each} -> {small[key]}"
    for key, part in _parts(config):
        yield from differences(part, small[key], f"{under}{key}.")


def _within_two(layers: Any) -> Any:
    return list(map(_within_two, layers)) if isinstance(layers, list) else layers and max(-2, min(layers, 1))


def _parts(config: Config) -> list[tuple[str, Config]]:
    return [(key, each) for key, each in config.items() if isinstance(each, dict) and _PART.fullmatch(key)]


def _key(part: Config, name: re.Pattern[str]) -> str:
    """A tower that has both calls its own width `embed_dim`, and the text's `hidden_size`."""
    return min((key for key in part if name.fullmatch(key) and type(part[key]) is int), default="")


def _value(part: Config, name: re.Pattern[str]) -> int:
    return int(part.get(_key(part, name), 0))


def _width(part: Config, layout: Layout) -> int:
    hidden, heads = _value(part, _HIDDEN), _value(part, _HEADS)
    if part.get("head_dim") or part.get("kv_lora_rank"):
        return min(hidden, HIDDEN)
    return hidden // heads * min(heads, layout.heads) if heads else hidden


def _thinner(part: Config, least: int, formats: Sequence[object], layout: Layout) -> Config:
    small = dict(part)
    for name, largest in layout.largest.items():
        small |= {
            key: min(each, largest) for key, each in part.items() if name.fullmatch(key) and type(each) is int
        }
    if heads := _value(part, _HEADS):
        small[_key(part, _HEADS)] = min(heads, layout.heads)
        if shared := part.get("num_key_value_heads"):
            small["num_key_value_heads"] = (
                min(heads, layout.heads) if shared == heads else min(shared, layout.tensor)
            )
    if _value(part, _HIDDEN):
        small[_key(part, _HIDDEN)] = _width(part, layout)
    if layers := _value(part, _LAYERS):
        kinds = [(*_kind(part, layers, index), *formats[index : index + 1]) for index in range(layers)]
        kept = min(layers, max(least, *(kinds.index(kind) + 1 for kind in kinds)))
        small[_key(part, _LAYERS)] = kept
        for key, each in part.items():
            if _numbers_layers(key, each):
                small[key] = [index for index in each if index < kept]
            elif _is_per_layer(key, each, layers):
                small[key] = each[:kept] + each[layers:]  # what follows is the draft head's
            elif key.endswith("_layers") and each == layers:
                small[key] = kept
            elif key == "per_layer_config" and each:
                small[key] = {index: own for index, own in each.items() if int(index) < kept}
    return small


def _kind(part: Config, layers: int, index: int) -> Iterator[object]:
    """All that the config says of one layer."""
    for key, each in part.items():
        if _numbers_layers(key, each):
            yield index in each
        elif _is_per_layer(key, each, layers):
            yield each[index]
        elif type(each) is int and each > 0 and _PERIODS.fullmatch(key):
            yield index % each == 0, (index + 1) % each == 0
        elif type(each) is int and _STARTS.fullmatch(key):
            yield index >= each


def _numbers_layers(key: str, value: Any) -> bool:
    numbers = isinstance(value, list) and all(type(each) is int for each in value)
    return bool(_LAYER_NUMBERS.fullmatch(key) and numbers and len(set(value)) == len(value))


def _is_per_layer(key: str, value: Any, layers: int) -> bool:
    listed = isinstance(value, list) or (isinstance(value, str) and key.endswith("_pattern"))
    return listed and len(value) >= layers > 2 and "token" not in key
