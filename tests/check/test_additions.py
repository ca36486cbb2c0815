"""The rules for additions, each on a small vLLM that gains one setting."""

import textwrap
from types import SimpleNamespace

import pytest

from ascend_compat import Option, Route, Shim, Supply, Together, Variable, check
from ascend_compat.check.additions import verdicts
from ascend_compat.check.infer.program import Program
from ascend_compat.check.syntax.search import Search
from ascend_compat.check.syntax.store import Store
from ascend_compat.check.syntax.tree import Tree
from ascend_compat.check.usage.usage import Usage
from ascend_compat.cli import main
from ascend_compat.declare.subjects import Without

VLLM = """
#> config/all.py
@dataclass
class PassConfig:
    old: bool = False
    {nested}
@dataclass
class ModelConfig:
    pass_config: PassConfig = None
    size: int = 1
    {field}
    def __post_init__(self):
        {config}
@dataclass
class VllmConfig:
    model_config: ModelConfig
#> engine/arg_utils.py
from vllm.config.all import ModelConfig, PassConfig
class EngineArgs:
    pass_config: PassConfig = None
    {field}
#> envs.py
environment_variables = {{"VLLM_OLD": None, {variable}}}
#> v1/worker/worker_base.py
class WorkerBase:
    def sleep(self): raise NotImplementedError
#> v1/worker/gpu_worker.py
from vllm.v1.worker.worker_base import WorkerBase
class Worker(WorkerBase):
    def sleep(self):
        {worker}
#> v1/worker/gpu_model_runner.py
class GPUModelRunner:
    def execute(self):
        {v1}
#> v1/worker/gpu/model_runner.py
class GPUModelRunner:
    def execute(self):
        {v2}
#> v1/core/scheduler.py
class Scheduler:
    def __init__(self, config):
        {start}
    def schedule(self):
        {schedule}
#> v1/engine/core.py
class EngineCore:
    def step(self):
        self.scheduler.schedule()
        self.runner.execute()
        {engine}
    def release(self):
        self.executor.collective_rpc("discard")
#> helpers.py
def helper(config):
    {helper}
#> platforms/cuda.py
def probe(config):
    {cuda}
#> entrypoints/api.py
import fastapi
{route}
"""
PLUGIN = """
WORKER = "vllm_ascend.worker.NPUWorker"
SCHEDULER = "vllm_ascend.recompute_scheduler.RecomputeScheduler"
#> worker.py
from vllm.v1.worker.worker_base import WorkerBase
from vllm_ascend.model_runner import NPUModelRunner
from vllm_ascend.v2.model_runner import NPUModelRunner2
class NPUWorker(WorkerBase):
    def start(self):
        self.runners = NPUModelRunner(), NPUModelRunner2()
    def sleep(self):
        {own}
#> model_runner.py
from vllm.v1.worker.gpu_model_runner import GPUModelRunner
class NPUModelRunner(GPUModelRunner):
    def execute(self):
        {runner}
#> v2/model_runner.py
from vllm.v1.worker.gpu.model_runner import GPUModelRunner
class NPUModelRunner2(GPUModelRunner): ...
#> recompute_scheduler.py
from vllm.v1.core.scheduler import Scheduler
class RecomputeScheduler(Scheduler):
    def schedule(self):
        {recompute}
"""
USE, FIELD = "act(self.config.fresh)", "fresh: int = 0"
ROUTE = '@router.post("/release")\nasync def release(client):\n    await client.release()'


class Places(dict):
    def __missing__(self, key):
        return "" if key == "variable" else "pass"


@pytest.fixture
def trees(sources):
    def build(**code):
        return sources(
            PLUGIN.format_map(Places(code)), VLLM.format_map(Places()), VLLM.format_map(Places(code))
        )

    return build


def lines(text):
    return textwrap.indent(text, " " * 8).lstrip()


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ({"engine": USE}, "handled"),
        ({"worker": USE}, "ignored"),
        ({"worker": USE, "engine": USE}, "ignored"),
        ({"worker": USE, "own": USE}, "handled"),
        ({"worker": 'act(getattr(self.config, "fresh", 0))'}, "ignored"),
        ({"worker": USE, "config": "if self.fresh < 0: raise ValueError(self.fresh)"}, "ignored"),
        ({"worker": "logger.info('%s', self.config.fresh)", "engine": USE}, "handled"),
        ({"worker": "if self.config.fresh: raise ValueError", "engine": USE}, "handled"),
        ({"worker": lines("if not self.config.fresh: return\nact()")}, "ignored"),
        ({"worker": "helper(self.config)", "helper": "act(config.fresh)"}, "ignored"),
        ({"worker": "helper(1)", "engine": "helper(2)", "helper": "act(config.fresh)"}, "handled"),
        ({"config": "self.copy = self.fresh", "worker": "act(self.model_config.copy)"}, "ignored"),
        ({"config": "self.size = self.fresh", "worker": "act(self.model_config.size)"}, "handled"),
        ({"v1": USE}, "ignored"),
        ({"v1": USE, "runner": "super().execute()"}, "handled"),
        ({"v1": USE, "runner": USE}, "handled"),
        ({"v1": f"{USE}; {USE}", "runner": USE}, "ignored"),
        ({"cuda": "act(config.fresh)"}, "other-hardware"),
        ({"engine": f"if current_platform.is_cuda(): {USE}"}, "ignored"),
    ],
)
def test_a_new_flag(trees, code, verdict):
    report = check.run(*trees(field=FIELD, **code), shims=False)
    (found,) = report.additions
    assert (found.name, found.symbol) == ("--fresh", "vllm.config.all.ModelConfig.fresh")
    assert found.verdict.value == verdict
    assert [each.subject for each in report.ignored] == ([Option("fresh")] if verdict == "ignored" else [])


def test_a_nested_field_is_named_as_a_user_sets_it(trees):
    (found,) = check.run(*trees(nested=FIELD, worker=USE), shims=False).ignored
    assert (found.kind, found.subject) == ("config-field", Option("pass_config.fresh"))


@pytest.mark.parametrize(
    ("recompute", "lost"),
    [
        ("pass", True),
        ("super().schedule()", False),
        ("run(ORIGINAL)\nORIGINAL = Scheduler.schedule", False),
        (lines("if not self.on: return super().schedule()\nloop()"), True),
    ],
)
def test_what_only_an_optional_scheduler_drops_is_refused_only_with_it(trees, recompute, lost):
    code = {"start": "self.limit = config.fresh", "schedule": "act(self.limit)", "recompute": recompute}
    subjects = [each.subject for each in check.run(*trees(field=FIELD, **code), shims=False).ignored]
    assert subjects == ([Together(Option("fresh"), "recompute-scheduler")] if lost else [])


@pytest.mark.parametrize("v1", [USE, "pass"])
def test_what_only_the_second_runner_honours_is_refused_without_it(trees, v1):
    (found,) = check.run(*trees(field=FIELD, v1=v1, v2=USE), shims=False).ignored
    assert found.subject == Together(Option("fresh"), Without("v2-runner"))


@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        ({"engine": "act(envs.VLLM_FRESH)"}, "handled"),
        ({"worker": "act(os.environ.get('VLLM_FRESH'))"}, "ignored"),
        ({"engine": "if current_platform.is_xpu() and envs.VLLM_FRESH: act()"}, "other-hardware"),
    ],
)
def test_a_new_variable(trees, code, verdict):
    (found,) = check.run(*trees(variable='"VLLM_FRESH": None', **code), shims=False).additions
    assert (found.subject, found.symbol) == (Variable("VLLM_FRESH"), "vllm.envs.VLLM_FRESH")
    assert found.verdict.value == verdict


@pytest.mark.parametrize(
    ("own", "verdict"), [("pass", "ignored"), ("pass\n    def discard(self): ...", "handled")]
)
def test_a_new_route_that_calls_the_worker(trees, own, verdict):
    (found,) = check.run(*trees(route=ROUTE, own=own), shims=False).additions
    assert (found.subject, found.verdict.value) == (Route("/release"), verdict)


def covering(symbol):
    return {"actions": [Supply("vllm_ascend.worker:NPUWorker.extra", print)], "covers": [symbol]}


@pytest.mark.parametrize(
    ("code", "shim", "verdict"),
    [
        ({"field": FIELD, "worker": USE}, covering("vllm.config.all.ModelConfig.fresh"), "carried"),
        ({"field": FIELD, "worker": USE}, covering("vllm.config.all.ModelConfig.size"), "ignored"),
        ({"route": ROUTE}, covering("vllm.v1.worker.gpu_worker.Worker.discard"), "carried"),
        ({"field": FIELD, "worker": USE}, {"broken": [Option("fresh")]}, "refused"),
        ({"field": FIELD, "worker": USE}, {"broken": [Together(Option("fresh"), "lora")]}, "ignored"),
        (
            {"field": FIELD, "schedule": USE},
            {"broken": [Together("recompute-scheduler", Option("fresh"))]},
            "refused",
        ),
    ],
)
def test_a_shim_carries_or_refuses(trees, code, shim, verdict):
    entry = SimpleNamespace(id="the-shim", shim=Shim(since="2.0.0", **shim))
    plugin, old, new = (Search(Tree(each.package_dir, Store(each.root))) for each in trees(**code))
    before, after = (Program(plugin, vllm, None, lambda module, release: None) for vllm in (old, new))
    (found,) = verdicts.find(before, Usage(after), [entry])
    assert (found.verdict.value, found.shim) == (verdict, None if verdict == "ignored" else "the-shim")


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ("text", "  --fresh  [ignored]  `Worker.sleep` reads it, but the plugin runs `NPUWorker` instead."),
        ("markdown", "| `--fresh` | flag | ignored | `Worker.sleep` reads it"),
        ("github", "::group::Settings and routes that the new vLLM adds: 1 ignored"),
        ("json", '"verdict": "ignored"'),
    ],
)
def test_an_ignored_addition_is_shown_and_is_no_break(trees, capsys, form, line):
    plugin, old, new = (str(each.package_dir) for each in trees(field=FIELD, worker=USE))
    sides = ["--plugin", plugin, "--old", old, "--new", new]
    assert main(["check", "--no-shims", "--all", *sides, "--format", form]) == 0
    assert line in capsys.readouterr().out
