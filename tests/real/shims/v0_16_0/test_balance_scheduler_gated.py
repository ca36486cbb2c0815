from tests.real.harness import feature_proves

test_balance_scheduler = feature_proves(
    "balance-scheduler-gated",
    "balance-scheduler",
    plugin="0.15.0rc1",
    vllm="0.16.0",
    fails_with="did not run.*balance_gather",
)
