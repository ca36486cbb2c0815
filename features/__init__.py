"""The features: one module each, whose name is the id. docs/features.md says how to add one."""
