"""The cause of a traceback or log: what changed, in which release, and what to do about it."""
