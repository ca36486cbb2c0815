from tests.real import pair
from tests.real.harness import proves


@proves("dflash-candidate-drafts", plugin="0.30.0rc2", vllm="0.31.0", fails_with="candidate-head")
def test_only_the_drafts_that_the_plugin_runs_are_let_through():
    config = pair.engine_config(
        speculative_config={"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 2}
    )
    config.speculative_config.method = "dflash"
    architectures = config.speculative_config.draft_model_config.architectures
    architectures[:] = ["DFlash2DraftModel"]
    assert config._get_v1_model_runner_unsupported_features() == []
    architectures[:] = ["LiLiCorrDraftModel"]
    assert config._get_v1_model_runner_unsupported_features() == ["DFlash candidate-head drafts"]
