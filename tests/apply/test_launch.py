"""The launch path in fresh interpreters. The packages named vllm here are toys that only carry labels."""

import os
import shutil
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


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A copy of this package with no shims of its own, which would not fit the toys."""
    folder = tmp_path_factory.mktemp("library")
    shutil.copytree(ROOT / "ascend_compat", folder / "ascend_compat")
    shutil.copy(ROOT / "version_matrix.yaml", folder)
    shutil.copytree(ROOT / "features", folder / "features")
    (folder / "shims").mkdir()
    (folder / "shims/__init__.py").touch()
    return folder


@pytest.fixture
def site(tmp_path):
    files = {
        "vllm/__init__.py": "",
        "vllm/_version.py": "__version__ = '0.16.0'",
        "vllm/envs.py": "environment_variables = {}",
        "vllm/toy.py": "def f(): return 1\nif __name__ == '__main__':\n    " + CALL,
        "vllm_ascend/__init__.py": "",
        "vllm_ascend/_version.py": "__version__ = '0.14.0rc1'",
        "vllm_ascend/utils.py": "def vllm_version_is(version): return 'unshimmed'",
        "toy_shims.py": SHIM,
        "toy-1.dist-info/METADATA": "Name: toy",
        "toy-1.dist-info/entry_points.txt": "[ascend_compat.shims]\ntoy = toy_shims",
    }
    site = tmp_path / "site packages"
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    return site


@pytest.fixture
def run(site, library, tmp_path):
    def run(*arguments, **variables):
        env = {name: value for name, value in os.environ.items() if "ASCEND_COMPAT" not in name}
        env.update(PYTHONPATH=os.pathsep.join([str(site), str(library)]), **variables)
        command = [sys.executable, *(arguments if len(arguments) > 1 else ("-c", *arguments))]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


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
    [({"ASCEND_COMPAT": "0"}, "1\n"), ({"ASCEND_COMPAT_SKIP": " toy, "}, "1\n"), ({}, "101\n")],
)
def test_variables_switch_shims_off(run, variables, result):
    assert run(f"import ascend_compat; {CALL}", **variables).stdout == result


@pytest.mark.parametrize(
    ("variables", "error"),
    [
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
