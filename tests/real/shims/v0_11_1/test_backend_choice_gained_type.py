from tests.real.harness import proves
from tests.real.shims.torchair_parts import assert_qwen2_constructs_and_computes_logits


@proves("backend-choice-gained-type", plugin="0.11.0", vllm="0.12.0", fails_with="positional arguments")
def test_qwen2_constructs_and_computes_logits():
    assert_qwen2_constructs_and_computes_logits()
