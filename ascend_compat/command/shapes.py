"""Sorts values by shape. vLLM's parser is recorded by giving it one sample of each shape."""

from __future__ import annotations

import json
import re

#: The shapes of a flag's value, each with its sample and its pattern. The first that matches counts.
WORDS = {
    "empty": ("", r""),
    "None": ("None", r"None"),
    "auto": ("auto", r"(?i:auto)"),
    "minus one": ("-1", r"-1"),
    "integer": ("2048", r"\s*[-+]?\d+(_\d+)*\s*"),
    "scaled": ("2k", r"\d+[KMGT]|\d+(\.\d+)?[kmgt]"),
    "decimal": ("0.5", r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*"),
}
_OTHER_WORDS = {"object": "{}", "broken object": "{x}", "JSON": '["x"]', "text": "x"}
WORD_SAMPLES = {name: sample for name, (sample, _) in WORDS.items()} | _OTHER_WORDS
#: The shapes of a value inside JSON. pydantic takes some texts and numbers for other types.
VALUE_SAMPLES: dict[str, object] = {
    "null": None,
    "boolean": True,
    "zero": 0,
    "one": 1,
    "negative": -1,
    "integer": 64,
    "decimal": 0.5,
    "digits": "64",
    "truth": "true",
    "text": "x",
    "list": [],
    "object": {},
}
_TRUTHS = ("true", "false", "yes", "no", "on", "off", "y", "n", "t", "f")
_SCALED = re.compile(r'"(?:[^"\\]|\\.)*"|\b(\d+[KMGT]|\d+(?:\.\d+)?[kmgt])\b')


def of_word(word: str) -> str:
    for name, (_, pattern) in WORDS.items():
        if re.fullmatch(pattern, word):
            return name
    try:
        return "object" if isinstance(json.loads(word), dict) else "JSON"
    except RecursionError:
        return "object"
    except ValueError:
        return "broken object" if re.fullmatch(r"(?s)\s*\{.*\}\s*", word) else "text"


def of_value(value: object) -> str:
    if value is None or isinstance(value, (bool, list, dict)):
        return {type(None): "null", bool: "boolean", list: "list", dict: "object"}[type(value)]
    if isinstance(value, str):
        return "digits" if value.isdigit() else "truth" if value.lower() in _TRUTHS else "text"
    assert isinstance(value, (int, float))
    if value % 1:
        return "decimal"
    return "negative" if value < 0 else "zero" if value == 0 else "one" if value == 1 else "integer"


def scaled(word: str) -> int:
    """vLLM reads `32k` as 32,000 and `32K` as 32,768."""
    base = 1024 if word[-1].isupper() else 1000
    return int(float(word[:-1]) * base ** ("kmgt".index(word[-1].lower()) + 1))


def with_numbers_written_out(text: str) -> str:
    """Return JSON in which a number such as `80g`, outside a string, has become plain digits."""
    return _SCALED.sub(lambda found: str(scaled(found[1])) if found[1] else found[0], text)
