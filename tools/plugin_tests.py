"""Run the plugin's own unit tests on its native pair and on another, and list what only the second fails.

    python tools/plugin_tests.py [--plugin 0.30.0rc2 --vllm 0.31.0]

They mock vLLM heavily, so they test our engine more than our shims, and many fail on an outdated mock.
Exits 1 if one fails in the engine. Needs `unshare` and `ip`, with which they see no network but loopback and
no other process.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import tarfile
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from packaging.version import Version

from ascend_compat.resolve.identify import identify
from ascend_compat.sources import index
from ascend_compat.verify.environment import Environment, environment

APART = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
WITH_LOOPBACK = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
OPTIONS = ["-q", "--tb=native", "--continue-on-collection-errors", "--ignore=tests/ut/proxy"]  # those kill
EXTRA = ["pytest-asyncio", "pytest-mock"]
VARIABLES = {
    "ASCEND_COMPAT": "1",
    "TORCH_DEVICE_BACKEND_AUTOLOAD": "0",  # they bring their own mock of torch_npu
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_PLUGINS": "pytest_asyncio.plugin,pytest_mock",
}
BUILD_INFO = """import sys
sys.modules["vllm_ascend._build_info"] = info = type(sys)("vllm_ascend._build_info")
info.__device_type__ = "A2"
"""  # which the plugin's build writes


def failures(env: Environment, sdist: Path, folder: Path) -> dict[str, str]:
    """Each test that ran, with its traceback if it failed."""
    with tarfile.open(sdist) as archive:
        wanted = [each for each in archive if not re.match(r"[^/]+/(vllm_ascend|csrc)", each.name)]
        archive.extractall(folder, wanted, filter="data")
    (root,) = folder.iterdir()
    (root / "conftest.py").write_text(BUILD_INFO, encoding="utf-8")
    command = [*APART, *WITH_LOOPBACK, str(env.python), "-m", "pytest", *OPTIONS, "--junitxml=out.xml"]
    variables = {**env.variables, **VARIABLES}
    done = subprocess.run([*command, "tests/ut"], cwd=root, env=variables, capture_output=True, text=True)
    if not (root / "out.xml").exists():
        raise SystemExit(f"The tests did not run on {env.label}:\n{(done.stdout + done.stderr)[-3000:]}")
    return {
        f"{case.get('classname')}.{case.get('name')}": "".join(
            each.text or "failed" for each in case if each.tag in ("failure", "error")
        )
        for case in ElementTree.parse(root / "out.xml").iter("testcase")
        if case.find("skipped") is None
    }


def cause(traceback: str) -> str:
    """Whose line raised, and the error."""
    files = re.findall(r'File "([^"]+)"', traceback) or [""]
    errors = re.findall(r"^[\w.]*(?:Error|Exception|Failed)\b.*", traceback, re.MULTILINE) or [""]
    ours = "ascend_compat/apply/" in files[-1] or "ShimError" in errors[-1]
    kind = "refused" if "UnsupportedError" in errors[-1] else "engine" if ours else "other"
    return f"{kind}: {errors[-1][:150]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--plugin", default="0.30.0rc2")
    parser.add_argument("--vllm", default="0.31.0")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder, for the tests and reports")
    args = parser.parse_args()
    env = environment(args.plugin, args.vllm, extra=EXTRA)
    native = environment(env.plugin, identify(env.plugin.package_dir).written_for, extra=EXTRA)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        sdist = index.download("vllm-ascend", Version(env.plugin.version), Path(scratch))
        folders = [Path(args.keep or scratch, name).absolute() for name in ("native", "bridged")]
        before, after = pool.map(failures, (native, env), (sdist, sdist), folders)
    passed = [test for test, traceback in before.items() if not traceback]
    causes = Counter(
        cause(after[test]) if test in after else "other: not collected"
        for test in passed
        if after.get(test) != ""
    )
    print(f"{len(passed)} pass on {native.label}, and {len(passed) - causes.total()} of them on {env.label}.")
    for text, count in causes.most_common():
        print(f"{count:5}  {text}")
    return any(text.startswith("engine") for text in causes)


if __name__ == "__main__":
    raise SystemExit(int(main()))
