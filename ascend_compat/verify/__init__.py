"""Runs a real vllm-ascend on a real vLLM, and compares the output with a reference.

`environment.environment(plugin, vllm)` builds a Python that holds the pair, and `scenarios.run_scenario`
runs one scenario in it. This module imports nothing, since `inside` is loaded through it in that Python.
"""
