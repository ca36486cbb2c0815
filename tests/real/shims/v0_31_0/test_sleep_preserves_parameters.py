import pytest

from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import small_parts

SLEEPY = {"enable_sleep_mode": True, "additional_config": {"weight_nz_mode": 0}}


def send_all_but_the_embedding(worker):
    from safetensors.torch import load_file

    weights = load_file(f"{pair.tiny_model()}/model.safetensors")
    worker.get_model().load_weights(item for item in weights.items() if "embed_tokens" not in item[0])


@proves("sleep-preserves-parameters", plugin="0.30.0rc2", vllm="0.31.0", fails_with="other tokens")
@proves("sleep-preserves-parameters", plugin="0.30.0rc2", vllm="0.35.0", fails_with="other tokens")
def test_a_frozen_embedding_that_the_trainer_does_not_send_survives():
    engine = pair.llm(sleep_preserve_parameter_names=["model.embed_tokens.*", "draft.*"], **SLEEPY)
    engine.sleep(level=2)
    engine.wake_up(["weights"])
    engine.collective_rpc(send_all_but_the_embedding)
    engine.wake_up(["kv_cache"])
    assert small_parts.generate(engine) == small_parts.expected(), "other tokens"


@proves("sleep-preserves-parameters", plugin="0.30.0rc2", vllm="0.33.0", fails_with="the drafter was lost")
def test_a_drafter_survives_and_a_pattern_that_matches_nothing_is_an_error():
    drafts = {"method": "eagle", "model": pair.tiny_model("eagle"), "num_speculative_tokens": 2}
    worker = pair.worker(sleep_preserve_parameter_names=["draft.*"], speculative_config=drafts, **SLEEPY)
    weight = worker.model_runner.get_draft_model().model.fc.weight
    before = weight.clone()
    worker.sleep(level=2)
    worker.wake_up()
    assert before.any() and weight.equal(before), "the drafter was lost"
    assert not worker.get_model().model.norm.weight.any()  # the rest is released, as before

    worker.model_config.sleep_preserve_parameter_names = ["model.misspelt.*"]
    with pytest.raises(ValueError, match="misspelt"):
        worker.sleep(level=2)
    assert weight.equal(before)
