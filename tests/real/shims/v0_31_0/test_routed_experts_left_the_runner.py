from tests.real.harness import feature_proves

test_dense = feature_proves(
    "routed-experts-left-the-runner",
    "dense",
    plugin="0.29.0rc1",
    vllm="0.32.0",
    fails_with="RoutedExpertsLists",
)
