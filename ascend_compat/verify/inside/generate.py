"""Generates with vLLM as a user's script would. Running this module is its `import ascend_compat`."""

from __future__ import annotations

from typing import Any

from ascend_compat.verify.inside.job import main


def generate(engine: dict[str, Any], batches: list[list[dict[str, Any]]]) -> dict[str, Any]:
    """The batches run one after another. A request is a prompt and its sampling parameters."""
    from vllm import LLM, SamplingParams

    llm = LLM(**engine, worker_extension_cls="ascend_compat.verify.inside.witness.Witness")
    llm.collective_rpc("start_witness")
    outputs = []
    for batch in batches:
        prompts = [request.pop("prompt") for request in batch]
        outputs += llm.generate(
            [prompt if isinstance(prompt, str) else {"prompt_token_ids": prompt} for prompt in prompts],
            [SamplingParams(**request) for request in batch],
            use_tqdm=False,
        )
    return {"outputs": [_plain(output) for output in outputs], "workers": llm.collective_rpc("witnessed")}


def _plain(output: Any) -> dict[str, Any]:
    (completion,) = output.outputs
    return {
        "tokens": list(completion.token_ids),
        "text": completion.text,
        "cached": output.num_cached_tokens,
        "logprobs": [
            {token: each.logprob for token, each in step.items()} for step in completion.logprobs or ()
        ],
    }


if __name__ == "__main__":
    main(generate)
