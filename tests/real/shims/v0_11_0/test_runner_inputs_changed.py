from tests.real.harness import proves
from tests.real.shims.torchair_parts import assert_the_other_models_import_and_an_engine_is_refused


@proves("runner-inputs-changed", plugin="0.10.2rc1", vllm="0.11.0", fails_with="NoneType")
def test_the_other_models_import_and_an_engine_is_refused():
    assert_the_other_models_import_and_an_engine_is_refused()
