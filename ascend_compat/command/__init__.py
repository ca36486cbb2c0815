"""Reads a `vllm serve` command as each release of vLLM does, without importing vLLM."""
