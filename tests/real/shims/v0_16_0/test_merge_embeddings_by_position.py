from tests.real import pair
from tests.real.harness import proves


@proves("merge-embeddings-by-position", plugin="0.14.0rc1", vllm="0.16.0", fails_with="IndexError")
def test_multimodal_embeddings_are_merged_in_vllms_argument_order():
    import torch

    with pair.one_rank():
        from vllm.model_executor.models.utils import _merge_multimodal_embeddings as merge

    mask, image = torch.tensor([False, True]), [torch.ones(1, 1)]
    assert merge(torch.zeros(2, 1), image, mask).tolist() == [[0], [1]]
    assert merge(torch.zeros(2, 1), multimodal_embeddings=image, is_multimodal=mask).tolist() == [[0], [1]]
