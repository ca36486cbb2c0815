import pytest

from tests.real.harness import on_pair
from tests.real.shims import embeds_parts


@pytest.mark.proves("drafts-break-prompt-embeds")
@on_pair(plugin="0.22.1rc1", vllm="0.22.1", shims=False)
def test_the_native_pair_gives_other_tokens():
    with pytest.raises(AssertionError, match="other tokens"):
        embeds_parts.assert_token_ids_and_embeddings_give_transformers_tokens()
