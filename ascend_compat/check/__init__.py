"""Predict from source what breaks when a plugin moves from one vLLM to another. It runs none of them."""

from ascend_compat.check.addition import Addition, Loss, Verdict
from ascend_compat.check.analysis import run
from ascend_compat.check.finding import Branch, Finding, Move, Report

__all__ = ["Addition", "Branch", "Finding", "Loss", "Move", "Report", "Verdict", "run"]
