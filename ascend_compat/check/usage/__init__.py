"""Stage 3: follows the plugin's code that can run, and lists what it uses of vLLM."""
