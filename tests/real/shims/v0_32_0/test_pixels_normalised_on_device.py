from tests.real import pair
from tests.real.harness import proves


@proves("pixels-normalised-on-device", plugin="0.30.0rc2", vllm="0.32.0", fails_with="would get raw pixels")
def test_the_processor_normalises_for_the_plugins_kimi_k3_and_glm_5_next():
    with pair.one_rank():
        from vllm.model_executor.models.registry import _ModelInfo
        from vllm_ascend.models.glm5next.model import Glm5NextForConditionalGeneration
        from vllm_ascend.models.kimi_k3 import AscendKimiK3ForConditionalGeneration

        for model in (AscendKimiK3ForConditionalGeneration, Glm5NextForConditionalGeneration):
            # What ModelConfig reads to tell the processor to leave the pixels alone.
            assert not _ModelInfo.from_model_cls(model).supports_mm_device_do_normalize, (
                f"{model} would get raw pixels"
            )


@proves("pixels-normalised-on-device", plugin="0.30.0rc2", vllm="0.32.0", fails_with="would get raw pixels")
def test_a_cache_that_a_launch_without_shims_wrote_does_not_bring_the_promise_back(tmp_path):
    import dataclasses
    import inspect
    import os
    from pathlib import Path

    with pair.one_rank():
        from vllm.model_executor.models.registry import ModelRegistry, _ModelInfo

        os.environ["VLLM_CACHE_ROOT"] = str(tmp_path)
        model = ModelRegistry.models["KimiK3ForConditionalGeneration"]
        info = _ModelInfo.from_model_cls(model.load_model_cls())
        source = Path(inspect.getfile(model.load_model_cls()))
        model._save_modelinfo_to_cache(
            dataclasses.replace(info, supports_mm_device_do_normalize=True),
            model._get_modelinfo_module_hash(source),
        )
        assert not model.inspect_model_cls().supports_mm_device_do_normalize, "it would get raw pixels"
