"""Hides tokens, keys and passwords in what we print or store. People paste our output into bug reports."""

from __future__ import annotations

import re
from collections.abc import Sequence

HIDDEN = "REDACTED"  # a plain word, which no shell or Markdown reads as anything else

# In lower case, `token` and `key` alone are too common: `eos_token`, `cache_key`.
_NAME = (
    r"(?:[A-Z\d_]{0,60}(?:TOKEN|KEY|_PASS|_PWD|_AUTH|_HEADERS|_[AS]K|(?:SECRET|PASSWORD)[A-Z_]{0,20})"
    r"|(?i:[\w.-]{0,60}(?:(?:hf|hub|access|auth|api)[-_]?token|(?:api|access|secret|private)[-_]?key"
    r"|secret|passw(?:or)?d|(?<!allow[-_])credentials?|authorization)))"
)
_VALUE = r"""\[[^\]\n]{0,999}\]|"(?:[^"\\\n]|\\.){0,9999}"?|'[^'\n]{0,9999}'?|[^\s,;&'"})]+"""
_ASSIGNED = re.compile(rf"""(?<![\w.-])({_NAME}(?:=|["']?: ?)|--{_NAME} +(?!-))(?!None\b|null\b)({_VALUE})""")
_ELSEWHERE = re.compile(
    r"(?<=://)[^\s/@]{1,999}(?=@)"  # a URL's user and password
    r"|(?:(?<=\bBearer )|(?<=: Basic )|(?<=[?&]token=))[\w.~+/=%-]+"
    r"|\bhf_[A-Za-z\d]{30,}"
)


def redacted(text: str) -> str:
    """Free text, such as an error message, without the secrets that can be recognised in it."""
    return _ASSIGNED.sub(_hide, _ELSEWHERE.sub(HIDDEN, text))


def _hide(found: re.Match[str]) -> str:
    """Keeps the brackets and quotes, so that JSON stays JSON."""
    name, value = found.groups()
    if value[0] == "[":
        return f'{name}["{HIDDEN}"]'
    quote = value[0] if value[0] in "\"'" else ""
    return f"{name}{quote}{HIDDEN}{quote}"


def redacted_command(words: Sequence[str]) -> list[str]:
    """The words of a command, with the values of its secret variables and flags hidden."""
    shown: list[str] = []
    flag = ""  # the last one, as long as words that follow are its secret values
    for word in words:
        name, equals, value = word.partition("=")
        if flag and not re.match(r"--|-[a-zA-Z]{1,3}($|[=.\d])", word):
            shown.append(HIDDEN)
            flag = flag if _abbreviates(flag, "--api-key") else ""  # only that one takes several values
        elif equals and value in ("0", "1"):  # a switch, such as one of a compiler's passes
            shown.append(word)
            flag = ""
        elif _is_secret(name) and (equals or name.startswith("-")):
            shown.append(f"{name}={HIDDEN}" if equals else word)
            flag = name if name.startswith("-") and (not equals or _abbreviates(name, "--api-key")) else ""
        else:
            shown.append(redacted(word))
            flag = ""
    return shown


def _is_secret(name: str) -> bool:
    return (
        bool(re.fullmatch(_NAME, name)) or _abbreviates(name, "--api-key") or _abbreviates(name, "--hf-token")
    )


def _abbreviates(flag: str, whole: str) -> bool:
    """vLLM's parser takes underscores for dashes, and the start of a name for the whole."""
    return len(flag) >= len("--hf-t") and whole.startswith(flag.replace("_", "-"))
