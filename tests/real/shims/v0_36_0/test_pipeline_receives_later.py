from tests.real.harness import feature_proves

test_the_first_stage_receives_in_the_native_order = feature_proves(
    "pipeline-receives-later",
    "pipeline-parallel",
    plugin="0.35.0rc1",
    vllm="0.36.0",
    fails_with="stream.wait_stream is missing",
)
