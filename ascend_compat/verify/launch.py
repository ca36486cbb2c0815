"""One launch of a pair, and what the engine did in it."""

from __future__ import annotations

import contextlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from ascend_compat.apply.notice import ACTED
from ascend_compat.errors import CompatError
from ascend_compat.resolve.locate import read_text
from ascend_compat.sources import cache_dir
from ascend_compat.switches import VERIFYING
from ascend_compat.verify.calls.compare import Traces
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.inside.peers import REAL_RANKS, rank_count
from ascend_compat.verify.inside.witness import TRACE
from ascend_compat.verify.judge import Record
from ascend_compat.verify.process import Failure, last_failure, run_job

T = TypeVar("T")
RAY = "ray==2.48.0"  # as in the plugin's images
TIMEOUT = 900.0
LOGS_KEPT = 7 * 24 * 3600
_MODULES = {"command": "deployed.serve", "speech": "speech", "own": "cards.serve"}
#: The kinds of launch that are forks, each with what it starts by importing.
_FIRST_IMPORTS = {
    "script": ("vllm.entrypoints.llm",),
    "speech": ("vllm.entrypoints.llm",),
    "command": ("vllm.entrypoints.cli.main", "vllm.entrypoints.cli.serve"),
}


@dataclass(frozen=True)
class Job:
    """An engine to start, and the steps to take in it."""

    kind: Literal["script", "server", "cluster", "command", "speech", "own"]
    """The last three are a user's command: rehearsed, rehearsed with audio, or as it is on real cards."""
    engine: Mapping[str, Any]
    steps: Sequence[str]
    variables: Mapping[str, str] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    """More arguments for the class in `inside` that starts this kind of engine."""
    inputs: Sequence[Path] | None = None
    """The files and folders whose content decides the outcome. None if they are not all known."""
    inspects: bool = False
    """True to leave vLLM's cache of inspected models empty, so that it starts a subprocess to fill it."""

    @property
    def ranks(self) -> int:
        """The number of workers that really run. Of over two ranks one does, with simulated peers."""
        wanted = rank_count(self.engine)
        return wanted if wanted <= REAL_RANKS or self.kind == "own" else 1

    @property
    def has_a_race(self) -> bool:
        """Whether two launches may differ in their calls: by an idle step of real replicas, or because
        vLLM's balancer, which has a thread of its own, is ready one step later.
        """
        replicas = int(self.engine.get("data_parallel_size", 1))
        return self.ranks > 1 and (replicas > 1 or bool(self.engine.get("enable_eplb")))


@dataclass(frozen=True)
class Launched:
    records: Mapping[str, Record | Exception]
    """For each step that was reached, its record or else the exception that ended it."""
    shims: tuple[str, ...] = ()
    """The shims that acted."""

    def workers(self, step: str) -> list[Record]:
        """Return what each rank witnessed in a step that has answered."""
        record = self.records[step]
        assert not isinstance(record, Exception)
        # The plugin's balance scheduler leaves all replicas with one index. Their requests tell them apart.
        return sorted(record["workers"], key=lambda worker: (worker["rank"], worker["longest_chunk"]))

    def used(self, step: str) -> tuple[str, ...]:
        """Return the files of the stand-in that served the start-up or this step."""
        modules = {
            name.partition(":")[0]
            for worker in self.workers(step)
            for name in (*worker["modules"], *worker["seen"])
            if name.startswith("torch_npu.")
        }
        return tuple(sorted(f"verify/standin/{'/'.join(name.split('.')[1:])}.py" for name in modules))

    def traces(self, step: str) -> Traces:
        """Return the device calls of the start-up and of one step. It is empty if none were traced."""
        first, own = self.workers(next(iter(self.records))), self.workers(step)
        parts = {"start-up": [each["calls_before"] for each in first], step: [each["calls"] for each in own]}
        return parts if all(parts[step]) else {}


@dataclass(frozen=True)
class Launcher:
    env: Environment
    variables: Mapping[str, str]
    """These override a job's. They say which shims are on."""
    log: Path
    timeout: float = TIMEOUT

    def prepared(self, what: str, prepare: Callable[[], T]) -> T:
        """A failure here is not the pair's."""
        try:
            return prepare()
        except Failure as failure:
            raise CompatError(f"{what}: {failure}\nThe log is {self.log}") from None

    def launch(self, job: Job) -> Launched:
        request = {"kind": job.kind, "engine": job.engine, "steps": job.steps, "options": job.options}
        start = self.log.stat().st_size
        with self._variables_of(job) as variables:
            try:
                launcher = self._on_cluster() if job.kind == "cluster" else self
                imports = _FIRST_IMPORTS.get(job.kind, ())
                module = _MODULES.get(job.kind, "prove")
                records = launcher.run(module, request, variables, fork=bool(imports), imports=imports)
                records = {step: record or last_failure(self.log, start) for step, record in records.items()}
            except (Failure, CompatError) as error:
                records = dict.fromkeys(job.steps, error)
            return Launched(records, tuple(sorted(set(read_text(Path(variables[ACTED])).split()))))

    def run_like_a_command(self, module: str, job: Mapping[str, object], variables: Mapping[str, str]) -> Any:
        """Run a module with the imports and the variables of a command, whose launch then shares them."""
        with self._variables_of(Job("command", {}, (), variables)) as whole:
            return self.run(module, job, whole, fork=True, imports=_FIRST_IMPORTS["command"])

    @contextlib.contextmanager
    def _variables_of(self, job: Job) -> Iterator[dict[str, str]]:
        """Yield the variables of one launch, which name a folder that lasts as long."""
        on_cpu = self.env.device == "cpu"
        with tempfile.TemporaryDirectory() as scratch:
            variables = {
                "VLLM_WORKER_MULTIPROC_METHOD": "fork" if on_cpu else "spawn",
                "VLLM_CACHE_ROOT": scratch,  # a compiled graph must not come from another run
                "VLLM_SERVER_DEV_MODE": "1",  # a server then has the route /collective_rpc
                ACTED: f"{scratch}/acted",
                VERIFYING: "1",
                TRACE: "1" if on_cpu else "0",
            }
            if on_cpu:  # rows of the batch are freed in the order of the requests' ids
                variables["VLLM_DISABLE_REQUEST_ID_RANDOMIZATION"] = "1"
            if on_cpu and job.engine.get("enforce_eager"):
                variables["TORCHDYNAMO_DISABLE"] = "1"  # or vLLM starts the compiler for a few helpers
            if on_cpu and not job.inspects:
                shared = Path(self.env.variables["VLLM_CACHE_ROOT"], "modelinfos")
                shared.mkdir(exist_ok=True)
                Path(scratch, "modelinfos").symlink_to(shared)
            yield {**variables, **job.variables, **self.variables}

    def run(
        self,
        module: str,
        job: Mapping[str, object],
        variables: Mapping[str, str],
        fork: bool,
        imports: Sequence[str] = (),
    ) -> Any:
        return run_job(
            self.env,
            f"ascend_compat.verify.inside.{module}",
            job,
            log=self.log,
            timeout=self.timeout,
            variables=variables,
            fork=fork and self.env.device == "cpu",
            imports=imports,
        )

    def _on_cluster(self) -> Launcher:
        if self.env.device != "cpu":
            raise CompatError("the ray scenario runs on the CPU stand-in only. Leave out --device.")
        env = environment(self.env.plugin, self.env.vllm, extra=[RAY], chip=self.env.chip)
        launcher = replace(self, env=env)
        self.prepared(
            "the ray scenario needs a network namespace (in Docker: --cap-add SYS_ADMIN)",
            lambda: launcher.run("network", {}, {}, False),
        )
        return launcher


def new_log(env: Environment, scenario: str) -> Path:
    """Return a new, empty log, and delete those that are over a week old."""
    folder = cache_dir() / "verify" / "logs"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another run may be doing the same
            if time.time() - old.stat().st_mtime > LOGS_KEPT:
                old.unlink()
    pair = "-on-".join(source.version.replace(os.sep, "_") for source in (env.plugin, env.vllm))
    descriptor, path = tempfile.mkstemp(".log", f"{pair}-{scenario}-", folder)
    os.close(descriptor)
    return Path(path)
