from tests.real import pair
from tests.real.harness import proves


@proves(
    "graph-support-enum-moved",
    plugin="0.13.0",
    vllm="0.14.1",
    fails_with="cannot import name 'AttentionCGSupport'",
)
def test_the_plugins_back_end_is_built_on_vllms_classes():
    from vllm.v1.attention import backend

    with pair.one_rank():
        from vllm_ascend.attention import attention_v1

    assert issubclass(attention_v1.AscendAttentionBackend, backend.AttentionBackend)
    assert attention_v1.AttentionCGSupport is backend.AttentionCGSupport
