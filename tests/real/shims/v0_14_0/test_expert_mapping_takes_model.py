from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves(
    "expert-mapping-takes-model",
    plugin="0.13.0",
    vllm="0.14.1",
    fails_with="required positional argument: 'model'",
)
def test_the_plugins_loader_finds_every_experts_weights():
    assert small_parts.generate(pair.llm("moe"), (3, 3)) == small_parts.expected("moe", (3, 3))
