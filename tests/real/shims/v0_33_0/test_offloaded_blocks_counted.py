from tests.real.harness import feature_proves

test_simple_offloading = feature_proves(
    "offloaded-blocks-counted",
    "simple-offloading",
    plugin="0.30.0rc2",
    vllm="0.33.0",
    fails_with="get_simple_cpu_offload_num_cpu_blocks",
)
