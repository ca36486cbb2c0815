import json
import re
import subprocess
from pathlib import Path

import pytest

from ascend_compat import check
from ascend_compat.check import render
from ascend_compat.cli import main

PLUGIN, OLD = "from vllm.core import f\nraise SystemExit('never run')", "def f(): ..."


@pytest.fixture
def command(sources, capsys):
    def run(plugin, old, new, *flags):
        plugin, old, new = (str(source.package_dir) for source in sources(plugin, old, new))
        status = main(["check", "--no-shims", "--plugin", plugin, "--old", old, "--new", new, *flags])
        return status, capsys.readouterr().out

    return run


def test_no_breaks(command):
    status, out = command(PLUGIN, OLD, OLD)
    assert (status, out.splitlines()[-1]) == (0, "No breaks found.")


def test_json(command):
    status, out = command(PLUGIN, OLD, "#> home.py\n" + OLD, "--format", "json")
    report = json.loads(out)
    expected = {"kind": "name-missing", "symbol": "vllm.core.f", "member": None, "file": "vllm_ascend/use.py"}
    assert (status, report["schema"], report["complete"]) == (1, 1, True)
    assert (
        report["findings"][0].items() >= {**expected, "line": 1, "now": "vllm.home.f", "shim": None}.items()
    )


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ("text", "  vllm_ascend/a,b|c.py:1  name-missing  [NO SHIM]"),
        ("markdown", r"| `vllm_ascend/a,b\|c.py:1` | name-missing | `f` cannot be imported"),
        (
            "github",
            "::error file=vllm_ascend/a%2Cb|c.py,line=1,title=name-missing%3A vllm.core.f::`f` cannot",
        ),
    ],
)
def test_formats_keep_text_as_text(command, form, line):
    status, out = command(f"#> a,b|c.py\n{PLUGIN}", OLD, "", "--format", form)
    assert status == 1
    assert any(each.startswith(line) for each in out.splitlines())


@pytest.mark.parametrize(
    "bad", ["def broken(:", "x = 1\0", "x = " + "(" * 500 + ")" * 500, "x = a" + ".b" * 5000]
)
def test_a_file_that_cannot_be_parsed(command, bad):
    status, out = command(f"{PLUGIN}\n#> bad.py\n{bad}", OLD, "")
    assert status == 1
    assert "Could not read vllm_ascend/bad.py" in out
    assert "1 break" in out and "incomplete" in out


@pytest.mark.parametrize(
    ("plugin", "new", "file"),
    [(f"{PLUGIN}\ndef broken(:", "", "vllm_ascend/use.py"), (PLUGIN, "def g(:", "vllm/core.py")],
)
@pytest.mark.parametrize("form", ["text", "json"])
def test_a_break_in_a_file_that_cannot_be_parsed_is_not_a_pass(sources, capsys, plugin, new, file, form):
    plugin, old, new = (str(source.package_dir) for source in sources(plugin, OLD, new))
    for _ in ("cold", "cached"):
        assert main(["check", "--plugin", plugin, "--old", old, "--new", new, "--format", form]) == 2
        out, err = capsys.readouterr()
        assert file in out and f"a break may be hidden in {file}" in err


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("text", "  vllm_ascend/use.py  run (3 else, 4 if)\n"),
        ("github", "switches: 2\n  vllm_ascend/use.py  run (3 else, 4 if)\n::endgroup::"),
        ("markdown", "| `vllm_ascend/use.py:3` | `run` | if | else |"),
        ("json", '"site": "vllm_ascend.use:run"'),
    ],
)
def test_switched_branches_are_shown(sources, form, shown):
    gates = "    if vllm_version_is('1.0.0'): a()\n    if vllm_version_is('2.0.0'): b()"
    report = check.run(*sources(f"from .utils import *\ndef run():\n{gates}", OLD, OLD), shims=False)
    made = render.as_text(report, whole=True) if form == "text" else getattr(render, f"as_{form}")(report)
    assert shown in (json.dumps(made) if form == "json" else "\n".join(made))


def test_an_unparsable_module_of_vllm_is_not_a_missing_name(sources):
    report = check.run(*sources(PLUGIN, OLD, "def f(:"), shims=False)
    assert (report.findings, report.complete) == ((), False)


def test_byte_order_mark_and_crlf(sources):
    plugin, old, new = sources("from vllm.core import f\nf(1)", "def f(a): ...", "")
    (new.package_dir / "core.py").write_bytes(b"\xef\xbb\xbfdef f(a: int,\r\n      b: str): ...\r\n")
    (found,) = check.run(plugin, old, new, shims=False).findings
    assert found.new_signature == "(a: int, b: str)"


def test_the_cache_follows_content_and_survives_damage(sources, cache):
    trees = sources(PLUGIN, OLD, "")
    first = check.run(*trees, shims=False)
    entries = [path for path in cache.rglob("*") if path.is_file()]
    assert entries and first.findings
    for path in entries:
        path.write_bytes(path.read_bytes()[:-3])
    assert check.run(*trees, shims=False) == first
    (trees[2].package_dir / "core.py").write_text(OLD)
    assert check.run(*trees, shims=False).findings == ()


def test_a_cache_that_cannot_be_written(sources, cache):
    cache.write_text("a file where the folder should be")
    assert len(check.run(*sources(PLUGIN, OLD, ""), shims=False).findings) == 1


def test_a_plugin_of_another_name(sources, capsys):
    plugin, old, new = sources(PLUGIN, OLD, "")
    other = plugin.package_dir.rename(plugin.package_dir.with_name("other"))
    assert main(["check", "--plugin", str(other), "--old", str(old.root), "--new", str(new.root)]) == 1
    assert "other/use.py:1" in capsys.readouterr().out


def test_names_the_commit_and_pull_request(sources, capsys):
    plugin, old, _ = sources("from vllm.core import f, g\nimport vllm.extra\ng(a=1)", "", None)

    def commit(subject, core):
        (old.package_dir / "core.py").write_text(core)
        git = ["git", "-C", str(old.root), "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
        for args in (["init", "-q"], ["add", "."], ["commit", "-qm", subject]):
            subprocess.run([*git, *args], check=True)
        return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()

    (old.package_dir / "extra.py").write_text("x = 1")
    start = commit("Start", "def f(): ...\ndef g(a): ...")
    commit("Comment (#10)", "# f and a\ndef f(): ...\ndef g(a): ...")
    dropped = commit("Follow up #3: drop f (#11)", "# f and a\ndef g(a): ...")
    commit("Add b (#12)", "def g(a, b=0): ...")
    narrowed = commit("Drop a (#13)", "def g(b=0): ...")
    (old.package_dir / "extra.py").unlink()
    deleted = commit("Delete extra", "def g(b=0): return b")
    args = ["--plugin", str(plugin.root), "--old", f"{old.root}@{start}", "--new", str(old.root)]
    main(["check", "--no-shims", "--format", "json", *args])
    found = [(f["commit"], f["upstream_pr"]) for f in json.loads(capsys.readouterr().out)["findings"]]
    assert found == [(dropped, 11), (narrowed, 13), (deleted, None)]


def test_the_checker_names_no_module_of_vllm():
    code = "".join(path.read_text() for path in Path(check.__file__).parent.rglob("*.py"))
    assert re.findall(r"""["']vllm\.\w+""", code) == []


def test_a_file_of_vllm_that_cannot_be_opened_is_named_on_every_run(sources):
    plugin, old, new = sources("from vllm.core import f", "def f(): ...", "")
    (new.package_dir / "lost.py").symlink_to("nowhere")
    for _ in ("cold", "cached"):
        assert [file for file, _ in check.run(plugin, old, new, shims=False).unreadable] == [
            "vllm/lost.py in new/vllm"
        ]


TWO = "def f(): ...\ndef g(): ..."
LATE = "def run():\n    from vllm.core import {}\n"


def test_a_baseline_hides_what_it_has_although_lines_move(command, tmp_path):
    baseline = tmp_path / "known breaks.json"
    baseline.write_text(command(LATE.format("f"), TWO, "", "--format=json")[1], encoding="utf-8-sig")
    status, out = command("x = 1\n" + LATE.format("f"), TWO, "", "--baseline", str(baseline))
    assert (status, out.splitlines()[-1]) == (0, "No other breaks found. Left out: 1 that the baseline has.")
    status, out = command(LATE.format("f, g"), TWO, "", "--baseline", str(baseline), "--format=json")
    assert (status, [each["symbol"] for each in json.loads(out)["findings"]]) == (1, ["vllm.core.g"])


def test_a_break_that_has_lost_its_shim_is_new(command, tmp_path):
    baseline = tmp_path / "known.json"
    baseline.write_text(command(PLUGIN, OLD, "", "--format=json")[1].replace('"shim": null', '"shim": "it"'))
    assert command(PLUGIN, OLD, "", "--baseline", str(baseline))[0] == 1


@pytest.mark.parametrize("text", [None, "", "[]", '{"findings": [{}]}', "No breaks found.", "[" * 10**5])
def test_a_baseline_that_is_no_report_is_refused_before_any_source_is_read(tmp_path, capsys, text):
    baseline = tmp_path / "known.json"
    if text is not None:
        baseline.write_text(text)
    assert main(["check", "--plugin", "nowhere", "--baseline", str(baseline)]) == 2
    assert "known.json" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["V2_runner", "worker/v2", "./vllm_ascend/worker/", "worker/*/runner.py"])
def test_a_path_or_a_feature_can_be_set_aside(command, name):
    plugin = f"#> worker/v2/runner.py\n{LATE.format('f')}"
    assert command(plugin, TWO, "")[0] == 1
    status, out = command(plugin, TWO, "", "--ignore", name)
    assert (status, out.splitlines()[-1]) == (0, "No other breaks found. Set aside: 1.")


def test_what_stops_every_launch_cannot_be_set_aside_and_a_misspelt_name_is_refused(command):
    assert command(f"#> platform.py\n{PLUGIN}", OLD, "", "--ignore", "platform.py")[0] == 1
    assert command(PLUGIN, OLD, "", "--ignore", "v3-runner")[0] == 2


def test_fatal_breaks_come_first_each_cause_once_and_covered_ones_are_folded(command, tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/gives_a.py").write_text(
        'from ascend_compat import *\nSHIM = Shim(since="0.1.0", actions=[Supply("vllm.core:a", 1)])'
    )
    monkeypatch.setenv("ASCEND_COMPAT_SHIMS", str(tmp_path / "mine"))
    plugin = "".join(f"#> use{number}.py\n{LATE.format('f')}" for number in range(9))
    plugin += "#> platform.py\nfrom vllm.core import a, g\n#> _version.py\n__version__ = '0.35.0rc1'"
    lines = command(plugin, TWO + "\na = 1", "")[1].splitlines()
    assert [line for line in lines if line.startswith("vllm.")] == [
        "vllm.core.g  (stops every launch)",
        "vllm.core.f",
    ]
    assert "Covered by shims: 1 break from 1 cause (see --all)" in lines and len(lines) < 14
    whole = command(plugin, TWO + "\na = 1", "", "--all")[1]
    assert "[covered by gives-a]" in whole and "use8.py" in whole
