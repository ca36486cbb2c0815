from tests.real.harness import proves
from tests.real.shims.torchair_parts import assert_qwen2_constructs_and_computes_logits


@proves(
    "v0-sampling-deleted",
    plugin="0.10.2rc1",
    vllm="0.11.0",
    fails_with="No module named 'vllm.model_executor",
)
def test_qwen2_constructs_and_computes_logits():
    assert_qwen2_constructs_and_computes_logits()
