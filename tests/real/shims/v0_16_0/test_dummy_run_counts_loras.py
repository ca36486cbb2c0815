from tests.real import pair
from tests.real.harness import feature_proves, on_pair, proves


@proves(
    "dummy-run-counts-loras",
    plugin="0.14.0rc1",
    vllm="0.16.0",
    fails_with="unexpected keyword argument 'num_active_loras'",
)
def test_a_dummy_run_takes_the_lora_count():
    runner = pair.worker(enable_lora=True, max_lora_rank=8).model_runner
    assert runner._dummy_run(4, num_active_loras=1)[0].shape[0] == 4


@on_pair(plugin="0.14.0rc1", vllm="0.16.0")
def test_uses_xdrope_dim_needs_no_shim_on_real_configs():
    """vLLM's proposer compares it with 0, which fails only for a mock config."""
    import torch

    speculation = {"method": "eagle", "model": pair.tiny_model(), "num_speculative_tokens": 2}
    with pair.one_rank(pair.engine_config(speculative_config=speculation)) as config:
        from vllm_ascend.spec_decode.eagle_proposer import EagleProposer
        from vllm_ascend.worker.model_runner_v1 import NPUModelRunner

        drafter = NPUModelRunner(config, torch.device("npu")).drafter
    assert isinstance(drafter, EagleProposer)
    assert (drafter.uses_xdrope_dim, drafter.draft_uses_xdrope_dim, drafter.positions.dim()) == (0, 0, 1)


test_lora = feature_proves(
    "dummy-run-counts-loras",
    "lora",
    plugin="0.15.0rc1",
    vllm="0.16.0",
    fails_with="the adapter changed nothing",
)
