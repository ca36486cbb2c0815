from tests.real.harness import replay_proves

test_dense = replay_proves("gated-delta-nets-split", "dde19f7b06", fails_with="gdn_linear_attn")
