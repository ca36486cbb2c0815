"""Loads the features, one from each module of the `features` folder."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ascend_compat.errors import CompatError
from ascend_compat.resolve.loading import execute
from ascend_compat.resolve.locate import data_path
from ascend_compat.switches import as_id

if TYPE_CHECKING:  # importing vLLM loads no feature, and need not pay for the class
    from ascend_compat.declare.feature import Feature

BASIC = "dense"  # a pair that cannot do this starts no engine worth having


@functools.cache
def feature_files() -> Mapping[str, Path]:
    """By id, with the basic feature first."""
    files = {as_id(file.stem): file for file in sorted(data_path("features").glob("[a-z]*.py"))}
    return {BASIC: files[BASIC], **files}


@functools.cache
def feature(id: str) -> Feature:
    if id not in feature_files():
        raise CompatError(f"there is no feature {id!r}. Choose from {', '.join(feature_files())}.")
    found: Feature = execute(f"ascend_compat.features.{id}", feature_files()[id]).FEATURE
    return found


def provable() -> list[str]:
    """The features that `verify` can run."""
    return [id for id in feature_files() if not feature(id).beyond]


def feature_of(file: str) -> str | None:
    """Of a file of the plugin's. The match nearest the root wins, so that a chip's folder takes all in it."""
    patterns = {id: feature(id).code for id in feature_files()}
    matches = {
        id: found for id, pattern in patterns.items() if pattern and (found := re.search(pattern, file))
    }
    return min(matches, key=lambda id: (matches[id].start(), -matches[id].end()), default=None)
