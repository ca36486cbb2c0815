"""Keeps an unmodified vllm-ascend working while vLLM changes under it."""
