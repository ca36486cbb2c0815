"""The launch path in fresh interpreters. The packages named vllm here are toys that only carry labels."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ascend_compat

ROOT = Path(ascend_compat.__file__).parent.parent
SHIM = """
from ascend_compat import Shim, Wrap
SHIM = Shim(since="0.10.0", actions=[Wrap("vllm.toy:f", after=lambda result: result + 100)])
FATAL = Shim(since="0.10.0", unsupported="the runner is gone")
"""
CALL = "import vllm.toy; print(vllm.toy.f())"


@pytest.fixture
def site(toy_site):
    toy_site.write("vllm/toy.py", "def f(): return 1\nif __name__ == '__main__':\n    " + CALL)
    toy_site.write("vllm_ascend/utils.py", "def vllm_version_is(version): return 'unshimmed'")
    toy_site.write("toy_shims.py", SHIM)
    toy_site.declare("toy", "toy = toy_shims")
    return toy_site.folder


@pytest.fixture
def run(site, toy_site):
    return toy_site.run


def test_shims_apply_once_however_often_activation_runs(run):
    again = "importlib.reload(ascend_compat); ascend_compat.arm()"
    done = run(f"import ascend_compat, importlib; {again}; import vllm; {again}; {CALL}")
    assert done.stdout == "101\n", done.stderr


@pytest.mark.parametrize("method", ["spawn", "fork", "forkserver"])
def test_shims_reach_child_processes_and_the_launch_is_announced_once(run, tmp_path, method):
    (tmp_path / "main.py").write_text(
        "import multiprocessing, subprocess, sys\n"
        "if __name__ == '__main__':\n"
        "    import ascend_compat, vllm\n"
        f"    child = multiprocessing.get_context({method!r}).Process(target=exec, args=({CALL!r}, {{}}))\n"
        "    child.start(); child.join()\n"
        "    subprocess.run([sys.executable, '-m', 'vllm.toy'])\n"
    )
    done = run("-u", "main.py")
    assert done.stdout == "101\n101\n", done.stderr
    assert done.stderr.count("is unverified; applying 1 shim.") == 1


def test_shims_reach_children_that_lack_the_startup_stub(run):
    child = f"[sys.executable, '-c', '{CALL}']"
    done = run(
        "import os, subprocess, sys, ascend_compat.apply.arming as hook; hook.boot_children();"
        f"subprocess.run({child}, executable=os.path.realpath(sys.executable),"
        " env={**os.environ, 'PYTHONPATH': os.pathsep.join([hook.BOOT, *sys.path[1:]])})"
    )
    assert done.stdout == "101\n", done.stderr


@pytest.mark.parametrize(
    ("variables", "result"),
    [
        *(({"ASCEND_COMPAT": word}, "1\n") for word in ("0", "disabled", "none", "n", " Off ")),
        ({"ASCEND_COMPAT_SKIP": " toy, "}, "1\n"),
        ({"ASCEND_COMPAT": "Yes"}, "101\n"),
        ({}, "101\n"),
    ],
)
def test_variables_switch_shims_off(run, variables, result):
    assert run(f"import ascend_compat; {CALL}", **variables).stdout == result


@pytest.mark.parametrize(
    ("variables", "error"),
    [
        ({"ASCEND_COMPAT": "of"}, "ASCEND_COMPAT is 'of'. Set it to 1 for on, or 0 for off"),
        ({"ASCEND_COMPAT_STRICT": "ture"}, "ASCEND_COMPAT_STRICT is 'ture'"),
        ({"ASCEND_COMPAT_STRIKT": "1"}, "ignoring ASCEND_COMPAT_STRIKT. Did you mean ASCEND_COMPAT_STRICT?"),
        ({"ASCEND_COMPAT_SKIP": "typo"}, "names no shim called typo"),
        ({"ASCEND_COMPAT_ALLOW": "lora,typo"}, "names no feature called typo"),
        ({"ASCEND_COMPAT_STRICT": "1"}, "is unverified, which ASCEND_COMPAT_STRICT refuses"),
    ],
)
def test_variables_that_refuse(run, variables, error):
    assert error in run(f"import ascend_compat; {CALL}", **variables).stderr


def test_an_unsupported_pair_is_refused_at_every_attempt_with_the_nearest_working_ones(run, site):
    (site / "toy-1.dist-info/entry_points.txt").write_text("[ascend_compat.shims]\ntoy = toy_shims:FATAL")
    done = run("import ascend_compat\ntry: import vllm\nexcept Exception: pass\nimport vllm")
    assert "unsupported: the runner is gone" in done.stderr
    assert "0.14.0rc1 on vLLM 0.14.1; vllm-ascend 0.16.0rc1 on vLLM 0.16.0" in done.stderr


def test_importing_after_vllm_works_until_the_plugin_has_run(run):
    assert run("from vllm.toy import f; import ascend_compat; print(f())").stdout == "101\n"
    late = run("import vllm_ascend.utils, ascend_compat")
    assert "too late" in late.stderr
    assert "vllm_ascend.utils" in late.stderr


@pytest.mark.parametrize(
    "stub",
    [
        "sys.modules['vllm_ascend._build_info'] = type(sys)('stub')",
        "sys.modules['vllm_ascend.utils'] = mock.MagicMock()",
        "sys.modules['vllm_ascend.vllm_ascend_C'] = None",
        "import vllm_ascend._version",
    ],
)
def test_a_stub_or_a_generated_module_of_the_plugins_is_not_too_early(run, stub):
    done = run(
        f"import sys; from unittest import mock; {stub}; import ascend_compat; {CALL}", VLLM_VERSION="0.1"
    )
    assert done.stdout == "101\n", done.stderr


def test_an_edited_native_pair_runs_and_is_not_vouched_for(run, toy_site):
    toy_site.label("0.14.1", "0.14.0rc1")
    assert (
        run(f"import ascend_compat; {CALL}; print(ascend_compat.status().status)").stdout
        == "101\nunverified\n"
    )
    assert "is unverified, which" in run("import ascend_compat, vllm", ASCEND_COMPAT_STRICT="1").stderr


@pytest.mark.parametrize(("value", "stops"), [("1", True), ("0", False), ("", False)])
def test_a_launch_that_the_startup_stub_missed_is_stopped(run, value, stops):
    late = f"import os; os.environ['ASCEND_COMPAT'] = {value!r}"  # after `site` has looked
    done = run(f"{late}; import _ascend_compat_unreached as it; print(it.stop_if_needed())")
    assert ("python -m ascend_compat run" in done.stderr, done.stdout) == (stops, "" if stops else "None\n")


def test_a_missing_plugin_leaves_vllm_alone(run, site):
    (site / "vllm_ascend").rename(site / "other")
    done = run(f"import ascend_compat; {CALL}")
    assert (done.stdout, done.stderr) == (
        "1\n",
        "ascend_compat: vllm_ascend is not installed, so no shims apply.\n",
    )


def test_a_folder_that_shadows_vllm_is_named(run, site, tmp_path):
    (site / "vllm").rename(site / "other")
    (tmp_path / "vllm").mkdir()
    assert f"finds {tmp_path / 'vllm'}" in run("import ascend_compat, vllm").stderr


@pytest.mark.parametrize("variable", ["0.14.1", "", "nonsense"])
def test_gates_are_answered_from_the_code_whatever_vllm_version_says(run, variable):
    ask = "from vllm_ascend.utils import vllm_version_is as v; print(v('0.14.1'), v('0.16.0'))"
    assert run(f"import ascend_compat; {ask}", VLLM_VERSION=variable).stdout == "False True\n"


def test_the_compile_cache_key_follows_the_shims(run, site):
    key = "import ascend_compat, vllm.envs as e; print([get() for get in e.environment_variables.values()])"
    keys = [run(key).stdout, run(key).stdout, run(key, ASCEND_COMPAT_SKIP="toy").stdout]
    (site / "toy_shims.py").write_text(SHIM.replace("100", "2000"))
    assert keys[0] == keys[1]
    assert len({*keys, run(key).stdout}) == 3


def test_the_import_loads_nothing_but_the_hook():
    code = (
        "import sys; before = {*sys.modules}; import ascend_compat; print(*sorted({*sys.modules} - before))"
    )
    done = subprocess.run(
        [sys.executable, "-Sc", "import os;" + code], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout.split() == [
        "__future__",
        "ascend_compat",
        "ascend_compat.apply",
        "ascend_compat.apply.arming",
        "ascend_compat.apply.hook",
        "ascend_compat.switches",
    ]


def test_run_passes_shims_exit_status_and_signals_through(run):
    def command(code):
        return run("-m", "ascend_compat", "run", "--", sys.executable, "-c", code)

    done = command(f"{CALL}; raise SystemExit(7)")
    assert (done.stdout, done.returncode) == ("101\n", 7)
    assert command("import os; os.kill(os.getpid(), 15)").returncode == -signal.SIGTERM


@pytest.mark.parametrize("words", [[], ["--", "no-such-program"]])
def test_run_explains_a_missing_command(run, words):
    done = run("-m", "ascend_compat", "run", *words)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
