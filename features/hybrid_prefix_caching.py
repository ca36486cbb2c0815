"""The states of a model's recurrent layers are kept in the prefix cache."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.trial import GREEDY, Output, Trial

BLOCK = 256  # the plugin enlarges a block until it holds a recurrent state, in float32 at the most


def run(trial: Trial) -> list[Output]:
    def request(stride: int, length: int) -> dict[str, object]:
        return {"prompt": {"prompt_token_ids": [stride * place % 199 for place in range(length)]}, **GREEDY}

    # The state of the first moves to a new block between two chunks, and that of the second while it decodes.
    outputs = trial.generate([request(3, BLOCK + 9), request(5, BLOCK - 3)])
    # Only two tokens follow the cached block, so the answer depends on the state that was kept.
    outputs += trial.generate([request(3, BLOCK + 2)])
    trial.require(outputs[-1]["cached"], "a prompt that repeats an earlier one did not hit the prefix cache")
    trial.facts["tokens cached"] = outputs[-1]["cached"]
    return outputs


FEATURE = Feature(
    flag="a hybrid or Mamba model with --enable-prefix-caching",
    in_use=lambda config: (
        (config.model_config.is_hybrid or config.model_config.is_attention_free)
        and config.cache_config.enable_prefix_caching
    ),
    model="hybrid",
    engine={"max_num_batched_tokens": BLOCK},
    run=run,
    evidence=[r"vllm_ascend\..*(gdn|qwen3_next).*:_forward_core"],
    rounding="bfloat16",
)
