from tests.real.harness import feature_proves

test_graph = feature_proves(
    "async-scheduling-by-default", "graph", plugin="0.13.0", vllm="0.14.1", fails_with="device call"
)
