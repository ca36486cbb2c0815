from tests.real import pair
from tests.real.harness import proves
from tests.real.shims import gemma4_parts


@proves("gemma4-normalises-pixels", plugin="0.30.0rc2", vllm="0.35.0", fails_with="use_data_parallel")
def test_raw_pixels_get_the_features_that_transformers_computes(tmp_path):
    import torch
    from transformers import Gemma4ImageProcessor

    reference = gemma4_parts.saved_in(tmp_path)
    processor = Gemma4ImageProcessor(max_soft_tokens=70)
    processor.save_pretrained(tmp_path)
    config = pair.engine_config(model=str(tmp_path), skip_tokenizer_init=True, max_num_batched_tokens=512)
    assert config.model_config.multimodal_config.mm_device_do_normalize  # so the processor leaves them raw

    image = torch.randint(256, (3, 48, 48), dtype=torch.uint8)
    scaled, raw = processor(image), processor(image, do_rescale=False)["pixel_values"]
    positions = scaled["image_position_ids"]
    with pair.one_rank(config), torch.no_grad():
        from vllm.model_executor.model_loader import get_model

        model = get_model(vllm_config=config)
        assert type(model).__name__ == "AscendGemma4ForConditionalGeneration"
        (got,) = model.embed_multimodal(pixel_values=raw.to(torch.uint8), pixel_position_ids=positions)
        expected = reference.get_image_features(scaled["pixel_values"], positions).pooler_output
    torch.testing.assert_close(got, torch.cat(list(expected)).view_as(got), rtol=1e-3, atol=1e-3)
