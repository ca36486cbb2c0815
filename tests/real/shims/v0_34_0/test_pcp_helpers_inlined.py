from tests.real.harness import feature_proves

test_dense = feature_proves(
    "pcp-helpers-inlined", "dense", plugin="0.30.0rc2", vllm="0.34.0", fails_with="maybe_partition_pcp_batch"
)
