from tests.real.harness import replay_proves

test_dense = replay_proves("minimax-norm-left-linear-attention", "dde19f7b06", fails_with="CustomOp")
