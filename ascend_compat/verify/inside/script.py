"""An engine in this process, as in a user's script."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ascend_compat.declare.trial import Output, Trial
from ascend_compat.verify.inside.restart import RESTART, start_once_before


class Script(Trial):
    def __init__(self, models: Path | None, engine: dict[str, Any]) -> None:
        from vllm import LLM

        super().__init__(models)
        # `LLM` takes no count of replicas. A script is one of them, and is told the count in a variable.
        if (replicas := engine.pop("data_parallel_size", 1)) > 1:
            os.environ.update(VLLM_DP_SIZE=str(replicas), VLLM_DP_RANK="0", VLLM_DP_RANK_LOCAL="0")
            engine.pop("api_server_count", None)
        if os.environ.get(RESTART):
            start_once_before(engine)
        self.llm = LLM(**engine, disable_log_stats=False)

    def generate(self, requests: Sequence[dict[str, Any]], **options: Any) -> list[Output]:
        from vllm import SamplingParams

        # What an engine in another process batches together depends on timing.
        if len(requests) > 1 and os.environ["VLLM_ENABLE_V1_MULTIPROCESSING"] == "1":
            return [output for each in requests for output in self.generate([each], **options)]
        settings = [{name: value for name, value in each.items() if name != "prompt"} for each in requests]
        answers = self.llm.generate(
            [each["prompt"] for each in requests],
            [SamplingParams(**each) for each in settings],
            use_tqdm=False,
            **options,
        )
        outputs = []
        for answer, setting in zip(answers, settings, strict=True):
            completions = [
                Output(
                    prompt=answer.prompt_token_ids,
                    tokens=list(completion.token_ids),
                    logprobs=_plain(completion.logprobs or ()),
                    prompt_logprobs=_plain((answer.prompt_logprobs or ())[1:]),
                    greedy=setting.get("temperature") == 0,
                    stopped=completion.finish_reason == "stop",
                    text=completion.text,
                    cached=answer.num_cached_tokens,
                )
                for completion in answer.outputs
            ]
            outputs += self.answers_to(setting, completions)
        return outputs

    def metric(self, name: str) -> int:
        return sum(each.value for each in self.llm.get_metrics() if each.name == name)

    def on_workers(self, method: str, *args: str) -> None:
        self.llm.collective_rpc(method, args=args)


def _plain(steps: Sequence[Any]) -> list[dict[str, float]]:
    return [{str(token): each.logprob for token, each in step.items()} for step in steps]
