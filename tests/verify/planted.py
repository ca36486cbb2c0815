"""Faults to plant in one answer to a request for eight greedy tokens with five log-probabilities each."""


def wrong_token(answer):
    step = answer["logprobs"][-1]
    answer["tokens"][-1] = int(min(step, key=step.get))


def one_token_of_eight(answer):
    del answer["tokens"][1:], answer["logprobs"][1:]


def stopped_despite_ignore_eos(answer):
    one_token_of_eight(answer)
    answer["stopped"] = True


def no_log_probabilities(answer):
    answer["logprobs"] = []


def last_step_missing(answer):
    answer["logprobs"].pop()


def one_log_probability_missing(answer):
    step = answer["logprobs"][3]
    del step[min(step, key=step.get)]


def plus_99_under_other_ids(answer):
    answer["logprobs"] = [{f"9999{n}": 99.0 for n in range(5)} for _ in answer["tokens"]]


def _beside_the_chosen_token(answer, value):
    token = str(answer["tokens"][0])
    answer["logprobs"][0] = {token: answer["logprobs"][0][token], **{f"9999{n}": value for n in range(4)}}


def plus_99_beside_the_chosen_token(answer):
    _beside_the_chosen_token(answer, 99.0)


def unlikely_tokens_beside_the_chosen_token(answer):
    _beside_the_chosen_token(answer, -99.0)


def nan_beside_the_chosen_token(answer):
    _beside_the_chosen_token(answer, float("nan"))


FAULTS = [
    wrong_token,
    one_token_of_eight,
    stopped_despite_ignore_eos,
    no_log_probabilities,
    last_step_missing,
    one_log_probability_missing,
    plus_99_under_other_ids,
    plus_99_beside_the_chosen_token,
    unlikely_tokens_beside_the_chosen_token,
    nan_beside_the_chosen_token,
]
