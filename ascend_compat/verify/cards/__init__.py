"""What is particular to `verify --device npu`: which scenarios a machine can run, and a user's command."""
