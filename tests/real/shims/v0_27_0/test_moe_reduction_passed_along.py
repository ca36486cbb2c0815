from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("moe-reduction-passed-along", plugin="0.26.0rc1", vllm="0.27.1", fails_with="positional arguments")
def test_a_moe_model_writes_what_transformers_writes():
    assert small_parts.generate(pair.llm("moe")) == small_parts.expected("moe")
