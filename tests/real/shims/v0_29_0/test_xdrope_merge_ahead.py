import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import on_pair, proves


@proves("xdrope-merge-ahead", plugin="0.28.0rc1", vllm="0.29.0", fails_with="mrope_num_dims")
def test_a_drafter_with_mrope_has_three_rows_of_positions():
    import torch

    drafts = {"method": "eagle", "model": pair.tiny_model("eagle"), "num_speculative_tokens": 2}
    with pair.one_rank(pair.engine_config(speculative_config=drafts)) as config:
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        draft = config.speculative_config.draft_model_config
        draft.hf_config.rope_parameters["mrope_section"] = [2, 1, 1]
        assert NPUModelRunner(config, torch.device("npu")).drafter.mrope_positions.shape[0] == 3


@on_pair(plugin="0.28.0rc1", vllm="0.29.0")
def test_xdrope_is_refused_and_mrope_has_three_dimensions():
    config = pair.engine_config()
    from vllm.v1.worker.gpu_model_runner import GPUModelRunner

    assert config.model_config.mrope_num_dims == 3
    config.model_config.hf_config.xdrope_section = [1, 1, 1, 1]
    with pytest.raises(UnsupportedError, match="XD-RoPE"):
        GPUModelRunner(config, "cpu")
