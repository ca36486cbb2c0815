from tests.real import pair
from tests.real.harness import feature_proves, proves
from tests.real.shims.moe_parts import answer

test_routed_experts = feature_proves(
    "routed-experts-recorded",
    "routed-experts",
    plugin="0.23.0.post1",
    vllm="0.24.0",
    fails_with=r"has the experts \[0, 0\]",
)


@proves("routed-experts-recorded", plugin="0.23.0.post1", vllm="0.23.0", fails_with=r"chose \{\(0, 0, 0")
def test_quantised_experts_are_recorded():
    """This model sends every token to all of its eight experts."""
    engine = pair.llm("compressed", dtype="bfloat16", enable_return_routed_experts=True)
    rows = answer(engine).outputs[0].routed_experts.reshape(-1, 8).tolist()
    choices = {tuple(sorted(row)) for row in rows}
    assert choices == {tuple(range(8))}, f"the router chose {choices}"
