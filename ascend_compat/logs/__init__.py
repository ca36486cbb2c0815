"""Reads the log of a vLLM launch, for `explain` and `verify`."""
