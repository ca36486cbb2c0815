"""Stage 2: infers what names and expressions stand for, in the plugin beside one vLLM."""
