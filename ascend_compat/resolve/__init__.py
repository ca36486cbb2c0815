"""What is installed, and which shims it needs. Imports neither vLLM, the plugin nor torch."""
