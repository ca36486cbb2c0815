from types import SimpleNamespace

import pytest

from ascend_compat import UnsupportedError
from tests.real import pair
from tests.real.harness import on_pair, proves
from tests.real.shims import small_parts


@proves("accepted-tokens-take-schedule", plugin="0.14.0rc1", vllm="0.15.0", fails_with="scheduler_output")
def test_the_plugins_sampling_of_drafts_goes_on_to_count_them():
    worker = pair.worker(speculative_config=small_parts.ngram(), async_scheduling=False)
    worker.model_runner.need_accepted_tokens = True  # as for a hybrid model
    with small_parts.calls() as called:
        assert len(small_parts.generate_with_drafts(worker.test_engine)) == 8
    assert "vllm.v1.worker.gpu_model_runner:_update_states_after_model_execute" in called


@on_pair(plugin="0.14.0rc1", vllm="0.15.0")
def test_accepted_drafts_are_counted_without_the_schedule_and_align_mode_is_refused():
    import torch

    runner = pair.worker().model_runner
    runner.speculative_config = True
    runner.model_config = SimpleNamespace(is_hybrid=True)
    runner._update_states_after_model_execute(torch.tensor([[7, 8, -1], [9, -1, -1]]))
    assert runner.input_batch.num_accepted_tokens_cpu[:2].tolist() == [2, 1]

    runner.vllm_config.cache_config.mamba_cache_mode = "align"
    with pytest.raises(UnsupportedError, match="align"):
        type(runner)(runner.vllm_config, runner.device)
