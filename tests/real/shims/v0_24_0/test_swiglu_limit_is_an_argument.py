from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.moe_parts import assert_same_output, seeded_model

LIMIT = 0.5


@on_pair(plugin="0.23.0.post1", vllm="0.23.0", shims=False)
@proves("swiglu-limit-is-an-argument", plugin="0.23.0.post1", vllm="0.24.0", fails_with="wrong output")
def test_routed_experts_are_clamped(tmp_path):
    import torch

    def clamped(gate_and_up):
        gate, up = gate_and_up.chunk(2, dim=-1)
        return torch.nn.functional.silu(gate.clamp(max=LIMIT)) * up.clamp(-LIMIT, LIMIT)

    def experts_forward(experts, hidden, chosen, weights):
        inner = clamped(torch.einsum("tkoh,th->tko", experts.gate_up_proj[chosen], hidden))
        return torch.einsum("tkhi,tki,tk->th", experts.down_proj[chosen], inner, weights)

    # The stand-in makes up the results of DeepSeek V4's attention, so a Qwen3 is given its clamp.
    model = seeded_model(tmp_path, "qwen3_moe", num_experts=8, swiglu_limit=LIMIT)
    for layer in model.model.layers:
        layer.mlp.experts.forward = experts_forward.__get__(layer.mlp.experts)
    assert_same_output(pair.llm(model=str(tmp_path), skip_tokenizer_init=True), model)
