"""Code that several shims use."""
