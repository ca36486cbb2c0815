from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves("mla-prepares-own-weights", plugin="0.14.0rc1", vllm="0.16.0", fails_with="W_UK_T|W_UV")
def test_the_mla_back_end_gets_its_weights():
    assert small_parts.generate(pair.llm("moe")) == small_parts.expected("moe")
