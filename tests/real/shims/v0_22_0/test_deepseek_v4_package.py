from tests.real.harness import replay_proves

test_dense = replay_proves("deepseek-v4-package", "360d47ceb5", fails_with="deepseek_compressor")
