from types import SimpleNamespace

from tests.real.harness import on_pair, proves


@on_pair(plugin="0.23.0.post1", vllm="0.23.0", shims=False)
@proves(
    "minimax-reasoning-uncounted",
    plugin="0.23.0.post1",
    vllm="0.24.0",
    fails_with="0 == 3",
    caller="the Responses API",
)
def test_tokens_before_the_end_of_thinking_are_counted():
    import vllm_ascend.patch.platform  # noqa: F401
    from vllm.reasoning.minimax_m2_reasoning_parser import MiniMaxM2AppendThinkReasoningParser as Parser

    parser = Parser(SimpleNamespace(get_vocab=lambda: {"<think>": 1, "</think>": 2}))
    counts = [parser.count_reasoning_tokens(ids) for ids in ([7, 8, 9, 2, 5], [7, 8, 9])]
    assert counts == [3, 3], f"{counts[0]} == 3"
