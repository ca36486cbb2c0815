from tests.real.harness import feature_proves

test_vision = feature_proves(
    "qwen2-shares-qwen3-attention",
    "vision",
    plugin="0.30.0rc2",
    vllm="0.35.0",
    fails_with="Observed exception",
)
