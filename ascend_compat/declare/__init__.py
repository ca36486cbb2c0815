"""What a shim is: plain data, importable without vLLM."""
