"""The tiny models: random weights from a fixed seed, in files that every transformers can read."""
