"""Reading the plugin's deployment files, and reducing them to runs."""

import shlex
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat.errors import CompatError
from ascend_compat.verify.deployments import files, models
from ascend_compat.verify.deployments.files import Deployment, Server
from ascend_compat.verify.deployments.runs import runs_of

QWEN = "Qwen3-32B-W8A8"


def read(root, documents, jobs=None):
    for name, document in documents.items():
        (root / "tests/e2e/nightly").mkdir(parents=True, exist_ok=True)
        (root / "tests/e2e/nightly" / name).write_text(yaml.safe_dump(document))
    if jobs:
        (root / ".github/workflows/configs").mkdir(parents=True)
        (root / ".github/workflows/configs/nightly_config.yaml").write_text(yaml.safe_dump(jobs))
    return files.read(root)


def case(name, *words, **more):
    return {"name": name, "model": f"org/{QWEN}", "envs": {"A": 1}, "server_cmd": list(words), **more}


@pytest.fixture
def runs(tmp_path):
    (tmp_path / "envs.py").write_text('"VLLM_ASCEND_ENABLE_NZ"')
    side = SimpleNamespace(package_dir=tmp_path)

    def runs(*commands, model=QWEN, chip="A3", **variables):
        servers = [Server(shlex.split(command), variables) for command in commands]
        return runs_of(Deployment("a", model, chip, servers), SimpleNamespace(plugin=side, vllm=side))

    return runs


def test_each_case_of_a_file_is_a_deployment(tmp_path):
    cases = [case("x", "--seed", 1, server_cmd_extra=["--enforce-eager"]), case("y"), case("y")]
    found = read(tmp_path, {"many.yaml": {"test_cases": cases}, "one.yaml": {"test_cases": cases[:1]}})
    assert [each.name for each in found] == ["many:2", "many:3", "many:x", "one"]
    assert found[-1] == Deployment(
        "one", QWEN, "A3", [Server(["--seed", "1", "--enforce-eager"], {"A": "1"})]
    )


def test_each_node_is_a_server_with_its_own_variables(tmp_path):
    nodes = [
        {"server_cmd": "vllm serve m --x '{\"a\": 1}'", "envs": {"B": 2}},
        {"server_cmd": "vllm serve m --y"},
    ]
    (found,) = read(tmp_path, {"a.yaml": {"model": QWEN, "env_common": {"B": 1}, "deployment": nodes}})
    assert found.servers == [Server(["--x", '{"a": 1}'], {"B": "2"}), Server(["--y"], {"B": "1"})]


def test_a_template_gets_its_nodes_sizes(tmp_path):
    template = {"server_cmd_template": ["--tp", "${TP_SIZE}", "--dp", "${DP_SIZE}"]}
    (found,) = read(
        tmp_path, {"a.yaml": {"model": QWEN, "config": [{"tp_size": 8}], "templates": [template]}}
    )
    assert found.servers[0].arguments == ["--tp", "8", "--dp", "1"]


def test_the_job_decides_the_chip_and_else_the_files_name(tmp_path):
    documents = {name: {"test_cases": [case("c")]} for name in ("x-A3.yaml", "y_310p.yaml", "z-A22B.yaml")}
    jobs = {"a3": {"single": [{"config_file_path": "models/x-A3.yaml", "os": "linux-aarch64-a2b3-4"}]}}
    assert [each.chip for each in read(tmp_path, documents, jobs)] == ["A2", "310P", "A3"]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.text(st.characters(codec="ascii", min_codepoint=32, max_codepoint=126)), max_size=4))
def test_a_nodes_words_are_read_as_a_shell_would(tmp_path_factory, words):
    node = {"server_cmd": shlex.join(["vllm", "serve", "m", "--first", *words])}
    (found,) = read(tmp_path_factory.mktemp("tree"), {"a.yaml": {"model": QWEN, "deployment": [node]}})
    assert found.servers[0].arguments == ["--first", *words]


def test_what_is_scaled_away_does_not_make_another_run(runs):
    (plain,) = runs("--tensor-parallel-size 4")
    more = "--port 1 --max-model-len 9 --data-parallel-size 1 --seed 3 --tensor-parallel-size 4"
    assert runs(more, VLLM_ASCEND_GONE="1", HCCL_BUFFSIZE="9") == [plain]
    assert len(runs("--tensor-parallel-size 4", more, "--tensor-parallel-size 4 --headless")) == 1


def test_the_layout_a_flag_a_variable_the_chip_and_the_format_each_do(runs):
    found = [
        runs("--tensor-parallel-size 4"),
        runs("--tensor-parallel-size 8"),
        runs("--tensor-parallel-size 4 --enforce-eager"),
        runs("--tensor-parallel-size 4", VLLM_ASCEND_ENABLE_NZ="2"),
        runs("--tensor-parallel-size 4", chip="A2"),
        runs("--tensor-parallel-size 4", model="Qwen3-32B"),
    ]
    assert len({run.name for (run,) in found}) == len(found)


def test_the_last_of_a_switch_and_its_opposite_counts(runs):
    (run,) = runs("--enable-prefix-caching --no-enable-prefix-caching")
    assert run.settings == {"no_enable_prefix_caching": True}


@pytest.mark.parametrize(
    ("command", "model", "reason"),
    [
        ("--pipeline-parallel-size 2 --tensor-parallel-size 8", QWEN, "pipeline"),
        ("--enforce-eager", "Unheard-Of-7B", "no config is known"),
    ],
)
def test_a_deployment_that_would_lose_its_meaning_has_no_run(runs, command, model, reason):
    with pytest.raises(CompatError, match=reason):
        runs(command, model=model)


def test_a_name_gives_the_formats_of_attention_experts_and_the_cache():
    kinds = models.description_of("GLM-5.2-w4a8c8")
    assert kinds["model.layers.2.self_attn.q_a_proj.weight"] == "W8A8"
    assert kinds["model.layers.2.mlp.experts.0.up_proj.weight"] == "W4A8_DYNAMIC"
    assert kinds["indexer_quant_type"] == "INT8_DYNAMIC"
    assert models.description_of("Qwen3-32B") is None


@pytest.mark.sources
@pytest.mark.parametrize(("release", "count"), [("0.23.0.post1", 97), ("0.30.0rc2", 291), ("0.35.0rc1", 174)])
def test_a_real_release_has_its_deployments(release, count):
    found = files.deployments_of(release)
    assert len({each.name for each in found}) == count
    assert all(each.servers and all(server.arguments for server in each.servers) for each in found)
