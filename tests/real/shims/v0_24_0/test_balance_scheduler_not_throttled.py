from tests.real.harness import replay_proves

test_dense = replay_proves("balance-scheduler-not-throttled", "8c28b0eb13", fails_with="schedule")
