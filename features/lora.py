"""A LoRA adapter, on the requests that ask for it and on no others."""

from __future__ import annotations

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Lacks
from ascend_compat.declare.trial import GREEDY, Output, Trial


def run(trial: Trial) -> list[Output]:
    from vllm.lora.request import LoRARequest

    folder = trial.models / "adapter"
    adapter = LoRARequest("adapter", 1, str(folder))
    (plain,) = trial.generate([{"prompt": trial.prompts[1], **GREEDY}])
    adapted = trial.greedy(lora_request=adapter)
    trial.require_output(plain["tokens"] != adapted[1]["tokens"], "the adapter changed nothing")
    for output in adapted:
        output["weights"] = str(folder / "float")
    return [plain, *adapted]


FEATURE = Feature(
    flag="--enable-lora",
    in_use=lambda config: config.lora_config,
    code=r"lora",
    model="qwen3",
    engine={"enable_lora": True, "max_lora_rank": 8},
    # Before 0.30 the plugin updates one full graph for each size, and LoRA needs two.
    where={
        Lacks("vllm_ascend.compilation.updatable_graph"): {
            "compilation_config": {"cudagraph_mode": "PIECEWISE"}
        }
    },
    pack="adapter",
    run=run,
    evidence=[r"vllm_ascend\.lora\.punica_npu:|torch_npu\.ops\.lora:"],
)
