"""Turns a SRC of the command line into a tree on disk, without building or importing it."""

from ascend_compat.sources.cache import cache_dir
from ascend_compat.sources.locate import obtain
from ascend_compat.sources.source import Git, Source

__all__ = ["Git", "Source", "cache_dir", "obtain"]
