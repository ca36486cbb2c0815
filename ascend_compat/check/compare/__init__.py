"""Stage 4: sets the old vLLM beside the new: what moved, who calls what, and which shim covers it."""
