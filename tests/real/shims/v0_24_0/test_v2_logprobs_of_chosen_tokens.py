from functools import partial

import pytest

from tests.real import pair
from tests.real.harness import proves


@proves(
    "v2-logprobs-of-chosen-tokens",
    plugin="0.23.0",
    vllm="0.24.0",
    fails_with="unexpected keyword argument 'logprob_token_ids_state'",
)
def test_the_v2_sampler_gets_top_logprobs_and_is_refused_chosen_ones():
    import torch

    from ascend_compat import UnsupportedError

    with pair.one_rank():
        from vllm.v1.worker.gpu.sample import sampler
        from vllm_ascend.ops.triton.triton_utils import init_device_properties_triton

        init_device_properties_triton()
    logits = torch.tensor([[0.0, 3.0, 1.0, 2.0]])
    unread = {"logprob_token_ids_state": object(), "expanded_idx_mapping": torch.tensor([0])}
    compute = partial(sampler.compute_topk_logprobs, logits, 2, torch.tensor([2]), None, **unread)
    found = compute(max_per_req_token_ids=0)
    assert found.logprob_token_ids.tolist() == [[2, 1, 3]]
    assert torch.allclose(found.logprobs, logits.log_softmax(-1)[:, [2, 1, 3]])
    with pytest.raises(UnsupportedError, match="logprob_token_ids"):
        compute(max_per_req_token_ids=1)
