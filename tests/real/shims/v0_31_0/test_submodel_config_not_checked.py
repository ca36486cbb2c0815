from tests.real.harness import feature_proves

test_a_vision_model_is_compiled_as_on_the_native_pair = feature_proves(
    "submodel-config-not-checked",
    "vision",
    plugin="0.30.0rc2",
    vllm="0.31.0",
    fails_with="npugraph_ex.compile is added",
)
