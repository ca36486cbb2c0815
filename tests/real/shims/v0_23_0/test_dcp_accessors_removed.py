from tests.real.harness import replay_proves

test_dense = replay_proves(
    "dcp-accessors-removed", "72797cfa15", fails_with="get_decode_context_model_parallel"
)
