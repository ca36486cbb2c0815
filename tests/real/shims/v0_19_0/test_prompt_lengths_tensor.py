import pytest

from tests.real import pair
from tests.real.harness import proves


@proves("prompt-lengths-tensor", plugin="0.18.0", vllm="0.19.1", fails_with="num_prompt_tokens_cpu_tensor")
def test_a_pooler_is_told_the_prompts_length():
    engine = pair.llm(runner="pooling", convert="embed")
    (output,) = engine.embed([{"prompt_token_ids": [65, 66, 67]}], use_tqdm=False)
    assert sum(value**2 for value in output.outputs.embedding) == pytest.approx(1, abs=1e-4)
