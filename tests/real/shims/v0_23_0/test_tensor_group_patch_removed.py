from tests.real.harness import replay_proves

test_dense = replay_proves(
    "tensor-group-patch-removed", "72797cfa15", fails_with="patch_tensor_parallel_group"
)
