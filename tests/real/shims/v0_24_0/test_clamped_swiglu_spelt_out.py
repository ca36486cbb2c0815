from tests.real.harness import feature_proves

test_deepseek_v4_sends_the_card_the_native_calls = feature_proves(
    "clamped-swiglu-spelt-out",
    "compressed-attention",
    plugin="0.23.0.post1",
    vllm="0.24.0",
    fails_with=r"aten\.silu is missing",
)
