"""The outlines grammar now accepts the end-of-sequence token itself, and ends only when it has seen it.

The plugin's patch for the old behaviour hides that token from it. The grammar would never end, and rolling
back a draft would undo one token too many.
"""

from typing import Any

from ascend_compat import Has, Shim, Wrap


def unpatched(patched: Any, grammar: Any, *args: Any, **kwargs: Any) -> Any:
    return grammar._vllm_ascend_original_outlines_accept_tokens(*args, **kwargs)


GRAMMAR = "vllm.v1.structured_output.backend_outlines:OutlinesGrammar"

SHIM = Shim(
    since="0.31.0",
    plugins_from="0.28.0rc1",
    adapted_in="0.35.0rc1",
    when=[Has(f"{GRAMMAR}.eos_token_id")],
    actions=[
        Wrap(
            f"{GRAMMAR}.accept_tokens",
            around=unpatched,
            once_imported="vllm_ascend.patch.platform.patch_structured_output",
        )
    ],
)
