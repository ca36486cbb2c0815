"""One module per upstream break, in a folder per vLLM release."""
