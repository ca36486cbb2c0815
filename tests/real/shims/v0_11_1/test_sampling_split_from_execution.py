from tests.real.harness import proves
from tests.real.shims.torchair_parts import assert_the_other_models_import_and_an_engine_is_refused


@proves("sampling-split-from-execution", plugin="0.11.0", vllm="0.12.0", fails_with="compute_probs")
def test_the_other_models_import_and_an_engine_is_refused():
    assert_the_other_models_import_and_an_engine_is_refused()
