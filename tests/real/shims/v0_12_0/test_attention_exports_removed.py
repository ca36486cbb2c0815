from tests.real.harness import proves
from tests.real.shims import torchair_parts


@proves(
    "attention-exports-removed", plugin="0.11.0", vllm="0.12.0", fails_with="cannot import name 'Attention"
)
def test_the_plugin_imports_it_from_its_new_home():
    module = torchair_parts.plugin_module("models.layers.mla")
    from vllm.attention.backends.abstract import AttentionMetadata

    assert module.AttentionMetadata is AttentionMetadata
