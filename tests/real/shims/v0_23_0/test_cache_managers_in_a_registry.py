from tests.real.harness import replay_proves

test_dense = replay_proves("cache-managers-in-a-registry", "72797cfa15", fails_with="spec_manager_map")
