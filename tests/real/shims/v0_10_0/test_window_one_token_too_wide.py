from tests.real.harness import feature_proves

test_sliding_window = feature_proves(
    "window-one-token-too-wide",
    "sliding-window",
    plugin="0.30.0rc2",
    vllm="0.30.0",
    fails_with="wrong output",
)
