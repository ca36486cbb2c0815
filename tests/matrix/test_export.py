import json
from xml.etree import ElementTree

import pytest

from ascend_compat import cli
from ascend_compat.resolve.features import feature_of


def test_each_of_a_few_pairs_has_a_line(bench):
    bench.outcomes["0.15.0", "moe"] = "wrong tokens"
    bench.command("--run")
    bench.shim("toy_added")
    bench.command()
    assert [line.split()[2:4] for line in bench.out.splitlines()[:3]] == [
        ["0.14.1", "native"],
        ["0.15.0", "partial"],
        ["0.16.0", "unverified"],
    ]
    assert "partial      3 same (output only), 1 differs; refuses 1 feature\n" in bench.out
    bench.command("--vllm", "0.15.0")
    assert "moe: wrong tokens\n    refused features: moe\n" in bench.out
    bench.command("--vllm", "0.16.0")
    assert "stale: toy-added" in bench.out


def test_the_whole_matrix_fits_one_screen(capsys):
    assert cli.main(["matrix"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) <= 30 and max(map(len, lines)) <= 120
    assert lines[0].split()[:3] == ["vllm-ascend", "native", "bridged"]
    assert any(line.startswith("0.35.0rc1") and "of 174 on 0.36.0" in line for line in lines)


def test_a_reason_stays_text_in_markdown(bench):
    bench.edit(reason="a | b\n<c> *d*")
    bench.command("--format", "markdown", "--vllm", "0.16.0")
    assert bench.out.splitlines()[2] == r"| 0.14.0rc1 | 0.16.0 | unverified | - | a \| b \<c\> \*d\* |"


def test_github_gets_a_job_for_each_pair_that_launches(bench):
    bench.edit(broken=["dense"], reason="gone")
    bench.command("--format", "github")
    (line,) = bench.out.splitlines()
    assert json.loads(line) == {"include": [{"plugin": "0.14.0rc1", "vllm": v} for v in ("0.14.1", "0.15.0")]}


def test_a_run_redraws_the_picture(bench):
    picture = bench.file.parent / "docs/matrix.svg"
    picture.parent.mkdir()
    picture.touch()
    bench.command("--run", "--format", "svg")
    assert picture.read_text() == bench.out
    assert [text.text for text in ElementTree.parse(picture).findall("{*}text")].count("4") == 3


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--vllm", "9.9"], "has no vLLM 9.9"),
        (["--plugin", "main"], "has no vllm-ascend main"),
        (["--plugin", "0.15.0rc1"], "no such pair"),
        (["--force"], "Add --run"),
        (["--file", "absent.yaml"], "absent.yaml"),
    ],
)
def test_bad_input(bench, args, cause):
    assert bench.command(*args) == 2
    assert cause in bench.err


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/0"])
def test_a_bad_shard(bench, shard):
    with pytest.raises(SystemExit, match="2"):
        bench.command("--shard", shard)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"status": "bridged"}, "pairs[2].status: a status is derived"),
        ({"broken": [{"a": "b"}]}, "pairs[2]: Expected `str`, got `object` - at `$.broken[0]`"),
        ({"vllm": "0.15.0"}, "line 8: the key vllm is repeated"),
        ({"borken": ["lora"]}, "pairs[2]: Object contains unknown field `borken`"),
        ({"scenarios": {"dense": True}}, "pairs[2]: Object contains unknown field `scenarios`"),
    ],
)
def test_a_malformed_matrix_is_refused_and_left_alone(bench, fields, cause):
    text = bench.file.read_text()
    extra = ", ".join(f"{key}: {json.dumps(value)}" for key, value in fields.items())
    bench.file.write_text(text := text.replace("vllm: 0.16.0}", f"vllm: 0.16.0, {extra}}}"))
    assert bench.command("--run") == 2
    assert f"{bench.file}: {cause}" in bench.err
    assert bench.file.read_text() == text


def test_a_finding_belongs_to_the_feature_whose_code_it_lies_in():
    files = ["lora/fused_moe.py", "worker/v2/spec_decode/eagle.py", "_310p/worker/v2/lora.py", "platform.py"]
    assert [feature_of(f"vllm_ascend/{file}") for file in files] == ["lora", "v2-runner", "atlas-310p", None]
