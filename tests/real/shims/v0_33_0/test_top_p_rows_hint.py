from tests.real import pair
from tests.real.harness import proves


@proves("top-p-rows-hint", plugin="0.30.0rc2", vllm="0.33.0", fails_with="has_topp_only_rows")
def test_vllms_sampler_masks_through_the_plugins_kernel():
    import torch

    with pair.one_rank():
        from vllm.v1.sample.ops.topk_topp_sampler import apply_top_k_top_p

        masked = apply_top_k_top_p(torch.tensor([[1.0, 3.0, 2.0]]), torch.tensor([2]), None)
    assert masked.tolist() == [[-torch.inf, 3, 2]]
