from tests.real.harness import feature_proves

test_pipeline_parallel = feature_proves(
    "pipeline-passes-tokens-back",
    "pipeline-parallel",
    plugin="0.15.0rc1",
    vllm="0.16.0",
    fails_with="wrong output",
)
