from tests.real import pair
from tests.real.harness import proves


@proves("outlines-tracks-eos", plugin="0.30.0rc2", vllm="0.31.0", fails_with="is_terminated")
def test_an_outlines_grammar_ends_at_the_end_of_sequence():
    pair.engine_config()
    from outlines_core import Guide, Index, Vocabulary
    from vllm.v1.structured_output.backend_outlines import OutlinesGrammar

    grammar = OutlinesGrammar(
        vocab_size=2, eos_token_id=1, guide=Guide(Index("a", Vocabulary(1, {"a": [0]})))
    )
    assert grammar.accept_tokens("request", [0])
    assert grammar.accept_tokens("request", [1])
    assert grammar.is_terminated()
