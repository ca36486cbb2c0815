from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims.moe_parts import assert_same_output, reference, seeded_model


def assert_glm_is_right(folder, **options):
    sizes = {"n_routed_experts": 8, "first_k_dense_replace": 1, "routed_scaling_factor": 2.5}
    model = seeded_model(folder, "glm4_moe", **sizes)
    assert_same_output(
        pair.llm(model=str(folder), skip_tokenizer_init=True, dtype="float16", **options), model
    )


@proves("float16-routed-scale", plugin="0.30.0rc2", vllm="0.30.0", fails_with="wrong output")
@proves("float16-routed-scale", plugin="0.23.0.post1", vllm="0.24.0", fails_with="wrong output")
def test_glm_multiplies_its_routed_experts(tmp_path):
    assert_glm_is_right(tmp_path)


@on_pair(plugin="0.30.0rc2", vllm="0.34.0")
def test_glm_in_a_compiled_graph(tmp_path):
    import torch

    assert_glm_is_right(tmp_path, enforce_eager=False)
    assert torch._dynamo.utils.counters["stats"]["unique_graphs"]


@on_pair(plugin="0.23.0.post1", vllm="0.24.0")
@proves("float16-routed-scale", plugin="0.23.0.post1", vllm="0.23.0", fails_with="wrong output")
def test_deepseek_divides_its_shared_experts():
    assert_same_output(pair.llm("moe", dtype="float16"), reference(pair.tiny_model("moe")))


@on_pair(plugin="0.22.1rc1", vllm="0.23.0")
@proves("float16-routed-scale", plugin="0.20.2rc1", vllm="0.20.2", fails_with="wrong output")
def test_deepseek_on_the_first_plugins_that_give_the_scale_to_the_router():
    assert_same_output(pair.llm("moe", dtype="float16"), reference(pair.tiny_model("moe")))


@on_pair(plugin="0.21.0rc1", vllm="0.21.0")
def test_glm_stays_right_where_the_router_has_the_scale(tmp_path):
    assert_glm_is_right(tmp_path)
