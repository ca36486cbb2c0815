from tests.real.harness import replay_proves

test_dense = replay_proves("linear-attention-split", "72797cfa15", fails_with="mamba.linear_attn")
