"""What runs in the user's own Python for `verify --device npu`."""
