from tests.real import pair
from tests.real.harness import proves


@proves(
    "mla-common-moved",
    plugin="0.14.0rc1",
    vllm="0.15.0",
    fails_with=r"No module named 'vllm.v1.attention.backends.mla.common'",
)
def test_the_plugins_mla_builder_extends_vllms():
    from vllm.model_executor.layers.attention.mla_attention import MLACommonMetadataBuilder

    with pair.one_rank():
        from vllm_ascend.attention.mla_v1 import AscendMLAMetadataBuilder

    assert issubclass(AscendMLAMetadataBuilder, MLACommonMetadataBuilder)
