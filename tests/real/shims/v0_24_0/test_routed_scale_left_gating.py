from tests.real import pair
from tests.real.harness import feature_proves, on_pair
from tests.real.shims.moe_parts import assert_same_output, seeded_model

PAIR = {"plugin": "0.23.0.post1", "vllm": "0.24.0"}
GLM = {"n_routed_experts": 8, "first_k_dense_replace": 1, "routed_scaling_factor": 2.5}

test_the_gating_kernel_gets_the_scale = feature_proves(
    "routed-scale-left-gating", "mtp", **PAIR, fails_with="device call .* differs in routed_scaling_factor"
)


def scales(model):
    runner = model.model.layers[1].mlp.experts
    return runner._original_routed_scaling_factor, runner.routed_scaling_factor


@on_pair(**PAIR)
def test_glm_in_float16_is_scaled_by_the_gating_alone(tmp_path):
    model = seeded_model(tmp_path, "glm4_moe", **GLM)
    engine = pair.llm(model=str(tmp_path), skip_tokenizer_init=True, dtype="float16")
    assert engine.apply_model(scales) == [(2.5, 1.0)]
    assert_same_output(engine, model)


@on_pair(**PAIR)
def test_gating_without_the_kernel_does_not_square_the_scale(tmp_path):
    model = seeded_model(tmp_path, "glm4_moe", **GLM, norm_topk_prob=False)
    assert_same_output(pair.llm(model=str(tmp_path), skip_tokenizer_init=True), model)
