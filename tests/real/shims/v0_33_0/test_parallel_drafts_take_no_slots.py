from tests.real.harness import feature_proves

test_dflash = feature_proves(
    "parallel-drafts-take-no-slots",
    "dflash",
    plugin="0.30.0rc2",
    vllm="0.33.0",
    fails_with="differs in src.values",
)
