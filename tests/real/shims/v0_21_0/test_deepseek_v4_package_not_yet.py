from tests.real import pair
from tests.real.harness import proves


@proves(
    "deepseek-v4-package-not-yet",
    plugin="0.20.2rc1",
    vllm="0.21.0",
    fails_with="No module named 'vllm.models",
)
def test_the_compressor_patch_reaches_vllms_module():
    pair.engine_config()
    import vllm_ascend.patch.worker  # noqa: F401
    from vllm.model_executor.layers import deepseek_compressor

    assert deepseek_compressor.CompressorStateCache.__name__ == "AscendCompressorStateCache"
