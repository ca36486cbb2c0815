from tests.real.harness import replay_proves

test_dense = replay_proves(
    "coordinator-told-scheduler-block-size", "72797cfa15", fails_with="scheduler_block_size"
)
