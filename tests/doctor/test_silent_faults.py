"""`doctor` refuses the plugin's own silent faults on a native pair, and nothing beside them."""

import json

import pytest


def ask(machine, config, *flags):
    folder = machine.write(machine.root / "model/config.json", json.dumps(config)).parent
    report = machine.released("0.23.0", "0.23.0").report(*flags, str(folder))
    return " ".join(problem["message"] for problem in report["problems"])


@pytest.mark.parametrize(
    ("architecture", "config", "refused"),
    [
        ("BloomForCausalLM", {}, True),
        ("MPTForCausalLM", {"attn_config": {"alibi": True}}, True),
        ("FalconForCausalLM", {"alibi": True}, True),
        ("FalconForCausalLM", {"alibi": False}, False),
        ("BaichuanForCausalLM", {"hidden_size": 5120}, True),
        ("BaichuanForCausalLM", {"hidden_size": 4096}, False),
        ("LlamaForCausalLM", {"hidden_size": 5120}, False),
    ],
)
def test_only_models_with_alibi_are_refused(machine, architecture, config, refused):
    assert (
        "ignores ALiBi" in ask(machine, {"architectures": [architecture], **config}, "--model")
    ) == refused


@pytest.mark.parametrize(
    ("chip", "length", "refused"), [("310P", 8192, True), ("310P", 4096, False), ("A2", 8192, False)]
)
def test_a_context_past_the_window_is_refused_only_on_a_310p(machine, chip, length, refused):
    config = {
        "architectures": ["MistralForCausalLM"],
        "sliding_window": 4096,
        "max_position_embeddings": length,
    }
    assert ("sliding window" in ask(machine, config, "--chip", chip, "--model")) == refused
