from tests.real.harness import feature_proves

test_prefill_context_parallel = feature_proves(
    "pcp-manager-takes-descriptor",
    "prefill-context-parallel",
    plugin="0.30.0rc2",
    vllm="0.31.0",
    fails_with="maybe_partition_pcp_batch|aux_hidden_states|positional argument",
)
