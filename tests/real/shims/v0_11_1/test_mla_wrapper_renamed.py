from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves("mla-wrapper-renamed", plugin="0.11.0", vllm="0.12.0", fails_with="MultiHeadLatentAttention")
def test_the_plugin_imports_it_from_its_new_home():
    module = torchair_parts.plugin_module("models.layers.mla")
    from vllm.model_executor.layers.mla import MultiHeadLatentAttentionWrapper

    assert module.MultiHeadLatentAttentionWrapper is MultiHeadLatentAttentionWrapper
