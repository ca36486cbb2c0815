from tests.real.harness import feature_proves

test_graph = feature_proves(
    "padding-positions-cleared", "graph", plugin="0.18.0", vllm="0.19.1", fails_with="aten.zero_ is added"
)
