from tests.real.harness import feature_proves

test_graph = feature_proves(
    "compilers-give-factors", "graph", plugin="0.30.0rc2", vllm="0.34.0", fails_with="compile_factors"
)
