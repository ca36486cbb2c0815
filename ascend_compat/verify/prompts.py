"""What the scenarios ask a model."""

from __future__ import annotations

_STORY = (
    "The ferry left the north pier at six, as it had every morning since the bridge was closed. "
    "Its pilot counted the buoys aloud, and the fog lifted before the ninth. "
)

#: Short enough to be prefilled together in one step, and repetitive, so that n-gram lookup finds drafts.
FOR_SAMPLING = ("red, blue, red, blue,", "one two one two one", "a cat, a dog, a cat,", "abc abd abc abd ab")


def for_greedy(*, words: bool) -> list[str]:
    """A prompt longer than a chunk and a cache block, two short ones, and one that starts like the first.

    `words` is for a tokenizer whose tokens are about a word long, not a byte.
    """
    story = _STORY * (4 if words else 1)
    return [
        story + "Then",
        "The capital of France is",
        "To bake bread, you first need to",
        story + "At noon the",
    ]
