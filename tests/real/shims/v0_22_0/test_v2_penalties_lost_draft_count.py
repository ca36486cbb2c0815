from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import v2_parts


@proves(
    "v2-penalties-lost-draft-count", plugin="0.21.0rc1", vllm="0.22.1", fails_with="num_speculative_tokens"
)
def test_the_v2_runner_is_refused():
    import torch

    with v2_parts.refused(), pair.one_rank() as config:
        from vllm import SamplingParams
        from vllm_ascend.worker.v2.model_runner import NPUModelRunner

        penalties = NPUModelRunner(config, torch.device("cpu")).sampler.penalties_state
        penalties.add_request(0, SamplingParams(presence_penalty=1.0))
        first = torch.zeros(1, dtype=torch.int32)
        penalties.apply_penalties(torch.zeros(1, penalties.vocab_size), first, first.numpy(), first, first)
