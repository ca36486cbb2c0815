from tests.real.harness import feature_proves

test_pipeline_parallel = feature_proves(
    "pipeline-prefills-unmarked",
    "pipeline-parallel",
    plugin="0.18.0",
    vllm="0.18.0",
    fails_with="wrong output",
)
