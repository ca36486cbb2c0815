from tests.real import pair
from tests.real.harness import proves


@proves("backend-choice-gets-num-heads", plugin="0.15.0rc1", vllm="0.17.0", fails_with="num_heads")
def test_the_selector_finds_the_plugins_back_end():
    import torch

    with pair.one_rank():
        from vllm.v1.attention.selector import get_attn_backend

        backend = get_attn_backend(576, torch.float32, "auto", 128, use_mla=True, num_heads=4)
    assert backend.__name__ == "AscendMLABackend"
