from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("kv-cache-left-its-list", plugin="0.18.0", vllm="0.19.1", fails_with="Error")
def test_a_request_outlives_the_one_before_it_under_async_scheduling():
    lengths = (2, 6)
    assert parts.generate(pair.llm(async_scheduling=True), lengths) == parts.expected(lengths=lengths)
