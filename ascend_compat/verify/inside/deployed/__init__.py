"""What a deployment needs inside a pair, beyond a rehearsal: its model's files, and the role of a node."""
