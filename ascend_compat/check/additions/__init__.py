"""What the newer vLLM lets a user set or call, and whether each of those takes effect with the plugin."""
