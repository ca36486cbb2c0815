from tests.real.harness import proves


@proves(
    "hunyuan-processor-not-yet",
    plugin="0.24.0rc1",
    vllm="0.25.1",
    fails_with="'str' object has no attribute '__module__'",
)
def test_hunyuan_gets_the_plugins_processor_call():
    from vllm_ascend.patch.hunyuan_vl_processor_compat import install_hunyuan_vl_processor_compat

    install_hunyuan_vl_processor_compat()
    from vllm.model_executor.models.hunyuan_vision import HunYuanVLMultiModalProcessor

    assert HunYuanVLMultiModalProcessor._call_hf_processor.__module__.startswith("vllm_ascend")
