from tests.real import pair
from tests.real.harness import proves


@proves("layer-norm-follows-dtype", plugin="0.30.0rc2", vllm="0.32.0", fails_with="bfloat16")
def test_the_glm5_indexer_keeps_its_norm_in_float32():
    import torch

    with pair.one_rank():
        from vllm_ascend.models.glm5next import attention

        torch.set_default_dtype(torch.bfloat16)
        assert attention.LayerNorm(8, eps=1e-6).weight.dtype == torch.float32
