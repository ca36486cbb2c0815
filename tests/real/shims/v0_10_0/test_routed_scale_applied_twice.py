from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.moe_parts import assert_same_output, seeded_model


@on_pair(plugin="0.23.0.post1", vllm="0.24.0")
@proves("routed-scale-applied-twice", plugin="0.23.0.post1", vllm="0.23.0", fails_with="wrong output")
def test_sigmoid_scores_that_are_not_renormalised(tmp_path):
    routing = {"n_routed_experts": 8, "norm_topk_prob": False, "routed_scaling_factor": 2.5}
    model = seeded_model(tmp_path, "glm4_moe", first_k_dense_replace=1, **routing)
    assert_same_output(pair.llm(model=str(tmp_path), skip_tokenizer_init=True), model)
