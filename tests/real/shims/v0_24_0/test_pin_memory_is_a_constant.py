from tests.real.harness import replay_proves

test_dense = replay_proves("pin-memory-is-a-constant", "05e095a202", fails_with="pin_memory")
