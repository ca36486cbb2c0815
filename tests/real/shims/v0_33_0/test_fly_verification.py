import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import proves


@proves("fly-verification", plugin="0.30.0rc2", vllm="0.33.0", fails_with="DID NOT RAISE")
def test_loose_verification_is_refused():
    drafts = {"method": "ngram", "num_speculative_tokens": 2, "prompt_lookup_max": 2}
    with pair.one_rank(pair.engine_config(speculative_config=drafts)) as config:
        import torch
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        config.speculative_config.rejection_sample_method = "fly"
        config.speculative_config.fly_window_size = 1
        with pytest.raises((UnsupportedError, RuntimeError), match="FLy verification of drafts"):
            NPUModelRunner(config, torch.device("npu"))
