from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("proposer-forgets-runner", plugin="0.18.0", vllm="0.19.1", fails_with="runner")
def test_rejected_eagle_drafts_change_no_output_under_async_scheduling(tmp_path):
    engine = pair.llm(speculative_config=parts.eagle(tmp_path), async_scheduling=True)
    assert parts.generate(engine, (20, 20)) == parts.expected(lengths=(20, 20))
