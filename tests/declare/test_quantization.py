"""Each quantised format belongs to the feature that runs it, and any other to the one that is not proved."""

import pytest

from ascend_compat.doctor.usage import features_of

EXPERT, DENSE = "model.layers.0.mlp.experts.0.up_proj.weight", "model.layers.0.self_attn.q_proj.weight"
OURS = {"other-quantization", "w4a16", "mx-quantization", "remaining-quantization"}


def recognised(arguments=None, **config):
    return set(features_of({"architectures": ["Qwen3MoeForCausalLM"], **config}, arguments or {})) & OURS


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ({EXPERT: "W8A8_DYNAMIC", DENSE: "FLOAT", "kv_cache_type": None}, set()),
        ({EXPERT: "W4A8_DYNAMIC", DENSE: "W8A8", "group_size": 0}, {"other-quantization"}),
        ({DENSE: "W8A8", "kv_cache_type": "C8"}, {"other-quantization"}),
        ({EXPERT: "W4A8_MXFP", DENSE: "W8A8_MXFP8", "group_size": 32}, {"mx-quantization"}),
        ({EXPERT: "W4A8_DYNAMIC", "group_size": 256}, {"remaining-quantization"}),
        ({DENSE: "W4A8_DYNAMIC"}, {"remaining-quantization"}),
        ({EXPERT: "W4A4_MXFP4", DENSE: "W8A8_MXFP8"}, {"mx-quantization", "remaining-quantization"}),
        ({DENSE: "W8A8", "fa_quant_type": "FAKQuant"}, {"remaining-quantization"}),
    ],
)
def test_modelslim(description, expected):
    assert recognised(quant_model_description=description) == expected


@pytest.mark.parametrize(
    ("weights", "inputs", "expected"),
    [
        ((8, "int"), (8, "int"), set()),
        ((4, "int"), None, {"w4a16"}),
        ((4, "int"), (8, "int"), {"remaining-quantization"}),
        ((8, "float"), (8, "float"), {"remaining-quantization"}),
    ],
)
def test_compressed_tensors(weights, inputs, expected):
    parts = {"weights": weights, "input_activations": inputs}
    group = {name: part and {"num_bits": part[0], "type": part[1]} for name, part in parts.items()}
    scheme = {"quant_method": "compressed-tensors", "config_groups": {"group_0": group}}
    assert recognised(quantization_config=scheme) == expected


def test_another_method_or_a_cache_type_is_not_proved():
    assert recognised(quantization_config={"quant_method": "fp8"}) == {"remaining-quantization"}
    assert recognised({"kv_cache_dtype": "fp8"}) == {"remaining-quantization"}
