import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts


@proves(
    "speculative-logprobs-filtered-late", plugin="0.13.0", vllm="0.14.1", fails_with="return_cu_num_tokens"
)
def test_rejected_drafts_are_dropped_and_their_logprobs_refused():
    engine = pair.llm(speculative_config=small_parts.ngram(), async_scheduling=False)
    assert len(small_parts.generate_with_drafts(engine)) == 8
    with pytest.raises(UnsupportedError, match="logprobs"):
        small_parts.generate_with_drafts(engine, logprobs=1)
