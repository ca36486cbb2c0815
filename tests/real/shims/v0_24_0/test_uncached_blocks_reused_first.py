from tests.real.harness import feature_proves

test_block_tables_are_those_of_the_native_pair = feature_proves(
    "uncached-blocks-reused-first",
    "mtp",
    plugin="0.23.0.post1",
    vllm="0.24.0",
    fails_with="device call .* aten.copy_ differs in src.values",
)
