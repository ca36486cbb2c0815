from tests.real.harness import replay_proves

test_dense = replay_proves("compile-times-are-two", "eb3548add4", fails_with="language_model")
