from tests.real import pair
from tests.real.harness import feature_proves, on_pair
from tests.real.shims.moe_parts import TWO_RANKS, reference

test_routed_experts = feature_proves(
    "routed-experts-became-aux-output",
    "routed-experts",
    plugin="0.30.0rc2",
    vllm="0.32.0",
    fails_with="(?i)aux",
)


@on_pair(plugin="0.30.0rc2", vllm="0.31.0")
def test_rejected_drafts_are_left_out_on_two_ranks():
    import torch
    from vllm import SamplingParams

    ngram = {"method": "ngram", "num_speculative_tokens": 3, "prompt_lookup_min": 1, "prompt_lookup_max": 1}
    engine = pair.llm(
        "qwen3-moe",
        enable_return_routed_experts=True,
        speculative_config=ngram,
        disable_log_stats=False,
        **TWO_RANKS,
    )
    prompt = list(range(256))  # every token has been seen, so each step has drafts
    greedy = SamplingParams(temperature=0, max_tokens=8, ignore_eos=True)
    (completion,) = engine.generate({"prompt_token_ids": prompt}, greedy)[0].outputs
    counts = {each.name: getattr(each, "value", None) for each in engine.get_metrics()}
    assert counts["vllm:spec_decode_num_draft_tokens"] > counts["vllm:spec_decode_num_accepted_tokens"]

    tokens = torch.tensor([[*prompt, *completion.token_ids[:-1]]])
    logits = reference(pair.tiny_model("qwen3-moe"))(tokens, output_router_logits=True).router_logits[0]
    chosen = torch.tensor(completion.routed_experts[:, 0]).long()
    assert len(chosen) == len(logits)
    assert (logits.topk(2).values - logits.gather(1, chosen).sort(descending=True).values).abs().max() < 0.1
