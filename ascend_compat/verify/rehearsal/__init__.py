"""Runs a user's own `vllm serve` command on the stand-in, with its model and its sizes scaled down."""
