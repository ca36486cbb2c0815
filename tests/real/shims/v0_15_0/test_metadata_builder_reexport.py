from tests.real import pair
from tests.real.harness import proves


@proves(
    "metadata-builder-reexport",
    plugin="0.14.0rc1",
    vllm="0.15.0",
    fails_with="cannot import name 'AttentionMetadataBuilder'",
)
def test_the_plugin_imports_the_real_builder():
    with pair.one_rank():
        from vllm.v1.attention import backend
        from vllm_ascend.worker.v2.attn_utils import AttentionMetadataBuilder

    assert AttentionMetadataBuilder is backend.AttentionMetadataBuilder
