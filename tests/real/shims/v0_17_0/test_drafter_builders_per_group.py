from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts as parts


@proves("drafter-builders-per-group", plugin="0.16.0rc1", vllm="0.17.0", fails_with="attn_metadata_builder")
def test_eagle_drafts_two_tokens_and_changes_no_output(tmp_path):
    assert parts.generate(pair.llm(speculative_config=parts.eagle(tmp_path))) == parts.expected()
