"""Harmless changes to the device calls, one upstream change in each module. See docs/device-calls.md."""
