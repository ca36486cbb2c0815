"""Shows `version_matrix.yaml`, and keeps it true by running its pairs."""
