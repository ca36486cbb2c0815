"""Stage 1: turns a package's files into small syntax trees, and searches their text."""
