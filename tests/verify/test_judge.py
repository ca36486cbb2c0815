import pytest

from ascend_compat.declare.trial import GREEDY, Trial, WrongOutput
from ascend_compat.verify import judge
from tests.verify.planted import FAULTS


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


class Engine(Trial):
    generate = metric = on_workers = None


def answer(request=GREEDY, count=8, **more):
    """Token 1 each time. Token n has the log-probability -n."""
    steps = [{str(n): -float(n) for n in range(1, 6)} for _ in range(count)]
    output = {"prompt": [1], "tokens": [1] * count, "logprobs": steps, "greedy": True, "stopped": False}
    return Engine(None).answers_to(request, [output | more])[0]


def complete(output):
    judge.witnessed({"outputs": [output], "workers": [WORKER]}, 1, (), 96)


def against_transformers(output, rounding):
    steps = [{str(n): -float(n) for n in range(1, 11)}] * len(output["tokens"])
    judge.same_as_transformers([output], [{"steps": steps, "vector": []}], rounding)


def against_native(output, rounding):
    judge.same_as_native(record(output), record(answer()), "vllm 1", rounding)


@pytest.mark.parametrize("rounding", judge.TOLERANCE)
@pytest.mark.parametrize("compare", [against_transformers, against_native])
@pytest.mark.parametrize("plant", FAULTS)
def test_a_planted_fault_fails_with_either_reference_alone(plant, compare, rounding):
    output = answer()
    complete(output)
    compare(output, rounding)
    plant(output)
    with pytest.raises(judge.WrongAnswer):
        complete(output)
        compare(output, rounding)


def test_the_likeliest_tokens_may_differ_at_the_cut():
    theirs = output(logprobs=[{"5": -0.6, "6": -0.8, "7": -2.0}])
    ours = output(logprobs=[{"5": -0.6, "6": -0.8, "8": -2.001}])
    assert "1 tokens equal" in judge.same_as_native(record(ours), record(theirs), "vllm 1", "float32")


@pytest.mark.parametrize("ending", [{"ignore_eos": False}, {"stop": ["."]}, {"stop_token_ids": [1]}])
def test_an_answer_may_be_short_only_if_something_stopped_it_after_min_tokens(ending):
    request = GREEDY | ending | {"min_tokens": 3}
    complete(answer(request, 3, stopped=True))
    with pytest.raises(judge.WrongAnswer, match="3 tokens, where 8"):
        complete(answer(request, 3))
    with pytest.raises(judge.WrongAnswer, match="9 tokens, where 8"):
        complete(answer(request, 9, stopped=True))
    with pytest.raises(judge.WrongAnswer, match="at least 3"):
        complete(answer(request, 2, stopped=True))


def test_a_prompts_log_probabilities_must_come_if_they_were_asked_for():
    request = GREEDY | {"prompt_logprobs": 1}
    complete(answer(request, prompt=[1, 2], prompt_logprobs=[{"2": -2.0, "1": -1.0}]))
    with pytest.raises(judge.WrongAnswer, match="0 of its 1 positions"):
        complete(answer(request, prompt=[1, 2]))


def test_a_request_for_two_answers_must_get_two():
    with pytest.raises(WrongOutput, match="2 answers got 1"):
        answer(GREEDY | {"n": 2})
    with pytest.raises(judge.WrongAnswer, match="2 answers got 1"):
        judge.witnessed({"wrong_output": "a request for 2 answers got 1"}, 1, (), 96)


def test_a_vector_that_is_cut_short_fails():
    with pytest.raises(judge.WrongAnswer, match="1 elements"):
        judge.same_as_transformers([{"prompt": [1], "vector": [0.6]}], score(), "float32")
