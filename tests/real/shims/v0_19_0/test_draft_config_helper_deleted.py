from tests.real import pair
from tests.real.harness import proves


@proves(
    "draft-config-helper-deleted",
    plugin="0.18.0",
    vllm="0.19.1",
    fails_with="create_vllm_config_for_draft_model",
)
def test_a_draft_model_gets_a_config_of_its_own():
    drafting = {"method": "draft_model", "model": pair.tiny_model(), "num_speculative_tokens": 1}
    config = pair.engine_config(speculative_config=drafting)
    import vllm_ascend.ops  # noqa: F401  (the plugin's import cycle resolves only from here)
    from vllm_ascend.spec_decode.draft_proposer import create_vllm_config_for_draft_model

    draft = create_vllm_config_for_draft_model(config)
    assert draft.model_config is config.speculative_config.draft_model_config
    assert draft.model_config is not config.model_config
