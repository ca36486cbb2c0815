"""What runs inside a pair's environment. Nothing here is imported by the Python that runs `verify`."""
