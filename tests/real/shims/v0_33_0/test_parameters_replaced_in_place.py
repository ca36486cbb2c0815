from tests.real import pair
from tests.real.harness import proves


@proves("parameters-replaced-in-place", plugin="0.30.0rc2", vllm="0.33.0", fails_with="prefer_copy")
def test_the_plugins_mla_weights_keep_their_address_when_reloaded():
    import torch

    impl = pair.worker("moe").get_model().model.layers[0].self_attn.mla_attn.mla_attn.impl
    address = impl.W_UV.data_ptr()
    impl.process_weights_after_loading(torch.float32)
    assert impl.W_UV.data_ptr() == address
