"""What a rehearsal makes of a command and of a config, before any engine starts."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ascend_compat.cli import main
from ascend_compat.errors import CompatError
from ascend_compat.model_files import read_object
from ascend_compat.verify.inside.miniature import files, shrink, vocabulary
from ascend_compat.verify.rehearsal.command import changes, parse, scale
from ascend_compat.verify.rehearsal.sweep import refusal

DENSE = {"num_hidden_layers": 64, "hidden_size": 5120, "num_attention_heads": 40, "num_key_value_heads": 8}


def scaled(**flags):
    return scale(flags, dtype="float32", longest=4096, chunks=True)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--", "vllm", "serve"], "give the command"),
        (["--", "python", "x.py", "y"], "give the command"),
        (["--", "vllm", "serve", "/no such/folder"], "no folder /no such/folder"),
        (["--model", "a/b", "--", "vllm", "serve", "a/b"], "Leave out --model"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_installed(capsys, words, cause):
    assert main(["verify", "--plugin", "no-such-release", *words]) == 2
    assert cause in capsys.readouterr().err


def test_only_variables_that_choose_code_reach_the_server():
    words = ["VLLM_HOST_IP=192.0.2.1", "VLLM_ASCEND_A=x=y", "/bin/vllm", "serve", "a/b", "--k=v"]
    command = parse(words, {"VLLM_ASCEND_A": "0", "VLLM_USE_V2_MODEL_RUNNER": "1", "VLLM_PORT": "1"})
    assert command.variables == {"VLLM_ASCEND_A": "x=y", "VLLM_USE_V2_MODEL_RUNNER": "1"}
    assert (command.arguments, command.ignored) == (["a/b", "--k=v"], ["VLLM_HOST_IP"])


def test_addresses_and_secrets_are_left_out_and_not_shown():
    flags = dict.fromkeys(
        ["host", "api_key", "data_parallel_address", "master_addr", "kv_events_config"], "xyz"
    )
    settings = scaled(**flags, quantization="ascend")
    assert settings["quantization"] == "ascend" and not flags.keys() & settings.keys()
    said = "\n".join(changes(flags, settings))
    assert "--api-key" in said and "xyz" not in said


@given(st.lists(st.integers(1, 32), min_size=3, max_size=3))
def test_without_simulated_peers_any_number_of_cards_becomes_two(sizes):
    names = [f"{kind}_parallel_size" for kind in ("tensor", "pipeline", "data")]
    settings = scaled(**dict(zip(names, map(str, sizes), strict=True)))
    assert sorted(int(settings[name]) for name in names) == [1, 1, min(2, max(sizes))]


@given(st.sampled_from([1, 2, 4, 8]), st.integers(1, 8))
def test_with_simulated_peers_the_ranks_stay_and_the_model_divides_among_them(tensor, data):
    flags = {"tensor_parallel_size": str(tensor), "data_parallel_size": str(data)}
    settings = scale(flags, dtype="bfloat16", longest=4096, chunks=True, peers=True)
    assert flags.items() <= settings.items()
    small = shrink.shrunk(
        DENSE | {"num_experts": 256, "intermediate_size": 13824},
        layout=shrink.Layout(max(2, tensor), tensor * data),
    )
    sizes = ("num_attention_heads", "num_key_value_heads", "intermediate_size")
    assert all(small[name] % tensor == 0 for name in sizes) and small["num_experts"] >= 2 * tensor * data


def test_the_graph_mode_stays_and_its_sizes_go():
    settings = scaled(compilation_config='{"cudagraph_mode": "FULL", "cudagraph_capture_sizes": [512]}')
    assert json.loads(settings["compilation_config"]) == {"cudagraph_mode": "FULL"}


@pytest.mark.parametrize(("on", "sequences"), [("true", 32), ("false", 4)])
def test_ranks_that_split_a_batch_each_get_two_rows(on, sequences):
    given = {"tensor_parallel_size": "16", "additional_config": f'{{"enable_flashcomm1": {on}}}'}
    assert scale(given, dtype="bfloat16", longest=4096, chunks=True, peers=True)["max_num_seqs"] == sequences


def test_a_kv_connector_stays_without_its_address():
    settings = scaled(kv_transfer_config='{"kv_connector": "MooncakeConnectorV1", "kv_ip": "10.0.0.1"}')
    assert json.loads(settings["kv_transfer_config"]) == {"kv_connector": "MooncakeConnectorV1"}


def test_a_connector_of_encoders_is_not_started():
    with pytest.raises(CompatError, match="--ec-transfer-config needs its partners"):
        scaled(ec_transfer_config='{"ec_connector": "ECExampleConnector"}')


@given(st.lists(st.sampled_from(["full", "sliding", "linear"]), min_size=3, max_size=40), st.integers(0, 5))
def test_every_kind_of_layer_is_kept(types, dense):
    config = DENSE | {"num_hidden_layers": len(types), "layer_types": types, "first_k_dense_replace": dense}
    small = shrink.shrunk(config)
    assert len(small["layer_types"]) == small["num_hidden_layers"]
    kept, wanted = (
        {(kind, place < dense) for place, kind in enumerate(each["layer_types"])} for each in (small, config)
    )
    assert kept == wanted


@pytest.mark.parametrize(("shared", "kept"), [(40, 4), (8, 2), (1, 1)])
def test_the_size_and_the_sharing_of_heads_are_kept(shared, kept):
    small = shrink.shrunk(DENSE | {"num_key_value_heads": shared})
    assert (small["hidden_size"] / small["num_attention_heads"], small["num_key_value_heads"]) == (128, kept)


def test_a_tower_still_feeds_the_text_and_keeps_its_layer_of_full_attention():
    tower = {"depth": 32, "hidden_size": 1280, "num_heads": 16, "out_hidden_size": 5120}
    small = shrink.shrunk(DENSE | {"vision_config": tower | {"fullatt_block_indexes": [7, 15]}})
    assert small["vision_config"] == {
        "depth": 8,
        "hidden_size": 320,
        "num_heads": 4,
        "out_hidden_size": small["hidden_size"],
        "fullatt_block_indexes": [7],
    }


def test_sizes_left_to_the_config_class_shrink_too():
    config = shrink.completed({"text_config": {"x": 1}}, {"text_config": DENSE | {"rope_theta": 5}})
    assert shrink.shrunk(config)["text_config"] == shrink.shrunk(DENSE) | {"x": 1}


def test_a_layer_in_another_format_is_kept_and_the_draft_head_follows_the_last():
    config = DENSE | {"num_nextn_predict_layers": 1}
    description = {f"model.layers.{n}.w": {4: "W4A8", 64: "FLOAT"}.get(n, "W8A8") for n in range(65)}
    small = shrink.shrunk(config, formats=shrink.formats_by_layer(description, 64))
    moved = shrink.with_draft_layers_moved(description, config, small)
    assert small["num_hidden_layers"] == 5
    assert (moved["model.layers.4.w"], moved["model.layers.5.w"]) == ("W4A8", "FLOAT")


@pytest.mark.parametrize("trusted", [False, True])
def test_weights_are_never_copied_and_code_only_if_trusted(tmp_path, trusted):
    (source := tmp_path / "a [model]").mkdir()
    for name in ("config.json", "model.safetensors", "model.safetensors.index.json", "own.py"):
        (source / name).write_text("{}")
    files.copy(str(source), None, tmp_path / "small", code=trusted)
    assert sorted(file.name for file in (tmp_path / "small").iterdir()) == [
        "config.json",
        *["own.py"] * trusted,
    ]


def test_a_config_may_have_a_bom_and_a_broken_one_is_named(tmp_path):
    (file := tmp_path / "config.json").write_bytes(b'\xef\xbb\xbf{"a": 1}\r\n')
    assert read_object(file) == {"a": 1}
    file.write_text("{")
    with pytest.raises(CompatError, match=r"config\.json of m is not a JSON object"):
        read_object(file, "config.json of m")


def test_what_names_a_layer_follows_the_shrinking():
    tower = {"num_hidden_layers": 27, "hidden_size": 1152, "num_attention_heads": 16, "head_dim": 72}
    text = {**DENSE, "n_recurrent_layers": 64, "per_layer_config": {"1": {}, "40": {}}}
    small = shrink.shrunk({"text_config": text, "vision_config": tower, "vision_feature_layer": [24, -9]})
    assert (small["vision_feature_layer"], small["vision_config"]["hidden_size"]) == ([1, -2], 4 * 72)
    assert small["text_config"]["n_recurrent_layers"] == 2
    assert small["text_config"]["per_layer_config"] == {"1": {}}


@pytest.mark.parametrize(
    ("error", "why"),
    [
        ("AttributeError: '_OpNamespace' '_C' object has no attribute 'rms_norm'", "cuda"),
        ("has model type `new` but Transformers does not recognize this", "transformers"),
        ("AssertionError at `assert x` in vllm/models/new/nvidia/moe.py", None),
        ("AttributeError: '_OpNamespace' '_C_ascend' object has no attribute 'new'", None),
    ],
)
def test_a_model_is_refused_only_for_what_no_shim_could_mend(error, why):
    assert getattr(refusal(error), "needs", None) == why


@given(st.integers(2, 300_000), st.integers(1, 300_000))
def test_without_a_tokenizer_every_token_lies_within_the_small_vocabulary(token, spare):
    text = {"vocab_size": token + spare, "eos_token_id": [2, token], "max_position_embeddings": 4096}
    small = vocabulary.shrunk({"image_token_index": token, "pad_token_id": None, "text_config": text})
    size = small["text_config"]["vocab_size"]
    assert size == min(token + spare, vocabulary.SIZE)
    assert max(small["image_token_index"], *small["text_config"]["eos_token_id"]) < size
    assert small["text_config"]["eos_token_id"][0] == 2
    assert (small["pad_token_id"], small["text_config"]["max_position_embeddings"]) == (None, 4096)


@pytest.mark.parametrize(
    ("file", "expected"),
    [("tokenizer.json", True), ("spiece.model", True), ("generation_config.json", False)],
)
def test_a_models_own_tokenizer_is_found(tmp_path, file, expected):
    (tmp_path / file).touch()
    assert vocabulary.has_tokenizer(tmp_path) == expected
