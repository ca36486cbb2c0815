from tests.real.harness import proves
from tests.real.shims import embeds_parts


@proves("drafts-after-prompt-embeds", plugin="0.30.0rc2", vllm="0.30.0", fails_with="other tokens")
@proves("drafts-after-prompt-embeds", plugin="0.23.0.post1", vllm="0.24.0", fails_with="other tokens")
def test_eagle_with_async_scheduling():
    embeds_parts.assert_token_ids_and_embeddings_give_transformers_tokens()
