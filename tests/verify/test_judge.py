import pytest

from ascend_compat.verify import judge
from ascend_compat.verify.process import Failure


def output(token=5, five=-0.6, six=-0.8, **more):
    return {"tokens": [token], "logprobs": [{"5": five, "6": six}], **more}


def test_equal_tokens_with_close_log_probabilities_pass():
    assert "1 greedy tokens" in judge.same_as_transformers([output(five=-0.601)], [output()], 0.002)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (output(token=6), "token 1 is 6, where transformers has 5"),
        (output(five=-0.7), "token 5 has log-probability -0.7000"),
        (output(six=-0.9), "token 6 has log-probability"),
        (output(five=float("nan")), "nan"),
        ({"tokens": [], "logprobs": []}, "got 0 tokens"),
    ],
)
def test_wrong_output_fails(wrong, message):
    with pytest.raises(Failure, match=message):
        judge.same_as_transformers([wrong], [output()], 0.002)


def test_half_precision_may_break_only_a_tie_differently():
    assert "0 greedy" in judge.same_as_transformers([output(token=6)], [output()], 0.25, allow_ties=True)
    with pytest.raises(Failure):
        judge.same_as_transformers([output(token=6)], [output(six=-2)], 0.25, allow_ties=True)


@pytest.mark.parametrize(("chunk", "cached", "message"), [(170, 128, "not chunked"), (96, 0, "prefix cache")])
def test_prefill_must_be_chunked_and_hit_the_cache(chunk, cached, message):
    result = {"workers": [{"steps": [{"tokens": [chunk]}]}], "outputs": [{"cached": cached}]}
    with pytest.raises(Failure, match=message):
        judge.chunked_and_cached(result, 170)


def test_moe_fails_if_any_rank_bypassed_the_plugins_layer():
    with pytest.raises(Failure, match="its forward_impl was never called"):
        judge.ran_plugin_moe([{"moe": ["forward_impl", "fused_experts"]}, {"moe": ["fused_experts"]}])


def test_the_runner_must_be_the_plugins():
    with pytest.raises(Failure, match="not in the plugin's runner"):
        judge.ran_in_plugin([{"pid": 1, "runner": "vllm.v1.worker.cpu_model_runner"}], 1)


def sampled(tokens, steps):
    return {"outputs": [{"tokens": tokens}], "workers": [{"steps": [{"tokens": [2], "drafts": 1}] * steps}]}


def test_sampled_tokens_must_equal_the_native_pairs():
    native = sampled([1] * 8, steps=6)
    assert "2 of 6 drafts accepted" in judge.same_as_native(native, native, "vllm 1", 1)
    with pytest.raises(Failure, match="differ from those on vllm 1"):
        judge.same_as_native(sampled([1] * 7 + [2], steps=6), native, "vllm 1", 1)


@pytest.mark.parametrize("steps", [8, 4], ids=["none accepted", "none rejected"])
def test_sampling_that_exercises_half_the_rejection_sampler_proves_nothing(steps):
    native = sampled([1] * 8, steps)
    with pytest.raises(Failure, match="nothing to compare"):
        judge.same_as_native(native, native, "vllm 1", 1)
