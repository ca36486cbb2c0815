import json
import shutil

from tests.real import pair
from tests.real.harness import proves


@proves("pixel-norm-read-from-config", plugin="0.30.0rc2", vllm="0.32.0", fails_with="not close")
def test_pixels_are_normalised_when_the_processor_and_the_image_processor_have_a_file_each(tmp_path):
    import torch

    folder = shutil.copytree(pair.tiny_model("vision"), tmp_path / "model", dirs_exist_ok=True)
    (folder / "processor_config.json").write_text(json.dumps({"processor_class": "Qwen2_5_VLProcessor"}))
    settings = json.loads((folder / "preprocessor_config.json").read_text())
    mean, deviation = torch.tensor(settings["image_mean"]), torch.tensor(settings["image_std"])

    pixels = torch.tensor([[0, 128, 255]], dtype=torch.uint8)
    with pair.one_rank(pair.engine_config(model=str(folder))) as config:
        from vllm.model_executor.layers.fusion.mm_input_norm import build_mm_input_norm

        got = build_mm_input_norm(config.model_config)(pixels, torch.float32)
    torch.testing.assert_close(got, (pixels / 255 - mean) / deviation)
