"""Loads the features, one from each module of the `features` folder."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path

from ascend_compat.declare.feature import Feature
from ascend_compat.errors import CompatError
from ascend_compat.resolve.catalogue import execute
from ascend_compat.resolve.locate import data_path

BASIC = "dense"  # a pair that cannot do this starts no engine worth having


def feature_id(name: str) -> str:
    """However it was typed: `LoRA`, `full_graph`."""
    return name.strip().lower().replace("_", "-")


@functools.cache
def feature_files() -> Mapping[str, Path]:
    """By id, with the basic feature first."""
    files = {file.stem.replace("_", "-"): file for file in sorted(data_path("features").glob("[a-z]*.py"))}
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
