from tests.real.harness import replay_proves

test_dense = replay_proves("expert-map-manager", "26437c1fe9", fails_with="cannot import name")
