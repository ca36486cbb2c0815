from tests.real import pair
from tests.real.harness import proves


@proves(
    "draft-config-takes-mtp-overrides",
    plugin="0.30.0rc2",
    vllm="0.33.0",
    fails_with="transformers_mtp_overrides",
)
def test_a_drafters_config_is_made_and_can_be_sent_to_a_worker():
    import pickle

    config = pair.engine_config("mtp", speculative_config={"method": "mtp", "num_speculative_tokens": 1})
    draft = config.speculative_config.draft_model_config
    assert draft.architectures == ["DeepSeekMTPModel"]
    assert pickle.loads(pickle.dumps(draft.hf_overrides)).func is draft.hf_overrides.func
