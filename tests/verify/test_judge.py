import pytest

from ascend_compat.verify import judge


def output(token=5, five=-0.6, six=-0.8, **more):
    return {"prompt": [1], "tokens": [token], "logprobs": [{"5": five, "6": six}], "greedy": True, **more}


def score(six=-0.8):
    return [{"steps": [{"5": -0.6, "6": six}], "vector": [0.6, 0.8]}]


def record(*outputs, **facts):
    return {"outputs": list(outputs), "facts": facts}


def test_equal_tokens_with_close_log_probabilities_pass():
    assert "1 greedy tokens" in judge.same_as_transformers([output(five=-0.601)], score(), "float32")


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        (output(token=6), "token 1 is 6, where transformers has 5"),
        (output(five=-0.7), "token 5 has log-probability -0.7000"),
        (output(six=-0.9), "token 6 has log-probability"),
        (output(five=float("nan")), "nan"),
        (output(token=6, five=-0.7, greedy=False), "token 5 has log-probability"),
        ({"prompt": [1], "vector": [0.6, 0.7]}, "element 1 of the vector"),
    ],
)
def test_wrong_output_fails(wrong, message):
    with pytest.raises(judge.Wrong, match=message):
        judge.same_as_transformers([wrong], score(), "float32")


def test_half_precision_may_break_only_a_tie_differently():
    judge.same_as_transformers([output(token=6)], score(), "bfloat16")
    judge.same_as_native(record(output(token=6)), record(output()), "vllm 1", "bfloat16")
    with pytest.raises(judge.Wrong):
        judge.same_as_transformers([output(token=6, six=-2)], score(six=-2), "bfloat16")
    with pytest.raises(judge.Wrong):
        judge.same_as_native(record(output(token=6, six=-2)), record(output(six=-2)), "vllm 1", "bfloat16")


@pytest.mark.parametrize(
    ("ours", "message"),
    [
        (record(output(token=6), drafts=2), "tokens of prompt 1 differ from those on vllm 1"),
        (record(output(text="other"), drafts=2), "differ from those on vllm 1"),
        (record(output(six=-0.81), drafts=2), "where vllm 1 has -0.8000"),
        (record(output(logprobs=[]), drafts=2), "other log-probabilities"),
        (record(output(), output(), drafts=2), "2 answers"),
        (record(output(), drafts=1), "1 drafts, against 2 drafts"),
    ],
)
def test_all_that_a_feature_returns_must_equal_the_native_pairs(ours, message):
    native = record(output(), drafts=2)
    assert "1 tokens equal" in judge.same_as_native(native, native, "vllm 1", "float32")
    with pytest.raises(judge.Wrong, match=message):
        judge.same_as_native(ours, native, "vllm 1", "float32")


WORKER = {"runner": "vllm_ascend.worker", "longest_chunk": 96, "seen": ["vllm_ascend.moe:fused_experts"]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"workers": [WORKER]}, "1 workers answered"),
        ({"workers": [WORKER, WORKER | {"seen": []}]}, "did not run: nothing matches"),
        ({"workers": [WORKER, WORKER | {"runner": "vllm.v1"}]}, "not in the plugin's runner"),
        ({"workers": [WORKER, WORKER | {"longest_chunk": 170}]}, "not chunked"),
        ({"workers": [WORKER, WORKER | {"longest_chunk": 0}]}, "not chunked"),
        ({"outputs": []}, "empty"),
        ({"outputs": [output(tokens=[])]}, "empty"),
        ({"not_shown": "no draft was accepted"}, "no draft was accepted"),
    ],
)
def test_a_pass_needs_its_evidence_on_every_rank(change, message):
    good = {"outputs": [output()], "workers": [WORKER, WORKER]}
    judge.witnessed(good, 2, [r"vllm_ascend\..*:fused_experts"], 96)
    with pytest.raises(judge.Wrong, match=message):
        judge.witnessed(good | change, 2, [r"vllm_ascend\..*:fused_experts"], 96)
