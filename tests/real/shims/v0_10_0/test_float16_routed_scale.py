from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.moe_parts import assert_same_output, reference, seeded_model


@proves("float16-routed-scale", plugin="0.30.0rc2", vllm="0.30.0", fails_with="wrong output")
@proves("float16-routed-scale", plugin="0.23.0.post1", vllm="0.24.0", fails_with="wrong output")
def test_glm_multiplies_its_routed_experts(tmp_path):
    sizes = {"n_routed_experts": 8, "first_k_dense_replace": 1, "routed_scaling_factor": 2.5}
    model = seeded_model(tmp_path, "glm4_moe", **sizes)
    assert_same_output(pair.llm(model=str(tmp_path), skip_tokenizer_init=True, dtype="float16"), model)


@on_pair(plugin="0.23.0.post1", vllm="0.24.0")
@proves("float16-routed-scale", plugin="0.23.0.post1", vllm="0.23.0", fails_with="wrong output")
def test_deepseek_divides_its_shared_experts():
    assert_same_output(pair.llm("moe", dtype="float16"), reference(pair.tiny_model("moe")))
