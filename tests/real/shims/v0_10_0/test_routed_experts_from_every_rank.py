from tests.real import pair
from tests.real.harness import proves
from tests.real.shims.moe_parts import TWO_RANKS


def recorded(worker, kind, tokens):
    """Splits a batch as the plugin does for this kind of communication, and records each rank's part.

    The stand-in has two cards, on which the plugin would choose neither kind.
    """
    from types import SimpleNamespace

    import torch
    from vllm_ascend.ascend_forward_context import _EXTRA_CTX, MoECommType, set_ascend_forward_context
    from vllm_ascend.ops.fused_moe import prepare_finalize

    capturer = worker.model_runner.routed_experts_capturer
    config = worker.get_model().model.layers[0].mlp.experts.moe_config
    splitter = getattr(prepare_finalize, f"PrepareAndFinalizeWith{kind}")(config)
    choices = torch.arange(1, 2 * tokens + 1, dtype=torch.int32).view(tokens, 2)
    with torch.inference_mode(), set_ascend_forward_context(None, worker.vllm_config, num_tokens=tokens):
        _EXTRA_CTX.moe_comm_type = {"MC2": MoECommType.MC2, "All2All": MoECommType.ALLTOALL}[kind]
        _EXTRA_CTX.moe_comm_method = SimpleNamespace(prepare_finalize=splitter)
        capturer.device_buffer.zero_()
        capturer.capture(0, splitter.prepare(choices, choices).router_logits)
    return capturer.device_buffer[:tokens, 0].flatten().tolist()


@proves("routed-experts-from-every-rank", plugin="0.29.0rc1", vllm="0.29.0", fails_with="All2All with 4")
@proves("routed-experts-from-every-rank", plugin="0.23.0.post1", vllm="0.24.0", fails_with="All2All with 4")
def test_each_rank_records_the_whole_batch():
    engine = pair.llm("qwen3-moe", dtype="bfloat16", enable_return_routed_experts=True, **TWO_RANKS)
    # gloo cannot gather parts of different sizes, which all-to-all makes of five tokens.
    for kind, batches in {"All2All": (4, 1), "MC2": (5, 4, 1)}.items():
        for tokens in batches:
            ranks = engine.collective_rpc(recorded, args=(kind, tokens))
            assert ranks == [list(range(1, 2 * tokens + 1))] * 2, f"{kind} with {tokens} tokens: {ranks}"
