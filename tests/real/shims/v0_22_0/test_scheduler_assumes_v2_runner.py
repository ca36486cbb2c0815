from tests.real.harness import feature_proves

test_preemption = feature_proves(
    "scheduler-assumes-v2-runner",
    "preemption",
    plugin="0.22.1rc1",
    vllm="0.23.0",
    fails_with="index out of range|wrong output",
)
