"""Each token's experts, returned with the answer."""

from __future__ import annotations

from typing import Any

from ascend_compat.declare.feature import Feature
from ascend_compat.declare.probes import Has, Lacks
from ascend_compat.declare.trial import GREEDY, Output, Trial

#: The router may work in bfloat16, so it may choose either of two experts whose logits are this close.
TIE = 0.1
V2_RUNNER = "VLLM_USE_V2_MODEL_RUNNER"


def in_use(config: Any) -> bool:
    holder = getattr(config, "aux_output_config", config.model_config)  # the flag moved in vLLM 0.31
    return bool(getattr(holder, "enable_return_routed_experts", False))  # 0.14 added it


def require_routers_choices(trial: Trial, model: Any, answer: Any) -> None:
    """Compares the experts that came with one answer with the router logits of transformers' `model`."""
    import torch

    (completion,) = answer.outputs
    tokens = [*answer.prompt_token_ids, *completion.token_ids[:-1]]  # the last one never enters the model
    with torch.no_grad():
        logits = torch.stack(model(torch.tensor([tokens]), output_router_logits=True).router_logits, dim=1)
    best = logits.topk(model.config.num_experts_per_tok)
    returned = completion.routed_experts
    shape = None if returned is None else tuple(returned.shape)
    trial.require_output(
        shape == best.indices.shape,
        f"the routed experts have the shape {shape}, not {tuple(best.indices.shape)}",
    )
    for position, layers in enumerate(returned.tolist()):
        for layer, chosen in enumerate(layers):
            expected = best.indices[position, layer].tolist()
            if sorted(chosen) == sorted(expected):
                continue
            gap = best.values[position, layer] - logits[position, layer, chosen].sort(descending=True).values
            trial.require_output(
                len(set(chosen)) == len(chosen) and gap.max() <= TIE,
                f"in layer {layer}, token {position + 1} has the experts {chosen}, "
                f"where transformers has {expected}",
            )
            break  # after a tie that fell the other way, this token's later layers get other inputs


def run(trial: Trial) -> list[Output]:
    from transformers import AutoModelForCausalLM
    from vllm import SamplingParams

    model = AutoModelForCausalLM.from_pretrained(trial.llm.llm_engine.model_config.model).float()
    *first, repeat = trial.prompts  # the last one finds its first block in the prefix cache
    for prompts in (first, [repeat]):
        for answer in trial.llm.generate(prompts, SamplingParams(**GREEDY), use_tqdm=False):
            require_routers_choices(trial, model, answer)
    return trial.greedy()


FEATURE = Feature(
    flag="--enable-return-routed-experts",
    in_use=in_use,
    code=r"routed_experts_capture",
    model="qwen3-moe",
    engine={"enable_return_routed_experts": True},
    # vllm-ascend 0.30 returns them only from its V2 runner. On vLLM 0.32 and 0.33 only V1 is bridged.
    where={
        Has("vllm_ascend.platform:_validate_routing_replay_config"): {V2_RUNNER: "1"},
        Has("vllm.v1.worker.gpu.spec_decode.target_dependent_ar.speculator"): {V2_RUNNER: "0"},
        Lacks("vllm.v1.worker.gpu_model_runner"): {V2_RUNNER: "1"},
    },
    run=run,
    rounding="router",
    against_native=False,  # several native pairs return zeros without shims
)
