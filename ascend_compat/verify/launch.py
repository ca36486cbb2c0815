"""One launch of a pair: the settings that a group of features asks for, and what the engine did."""

from __future__ import annotations

import contextlib
import json
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ascend_compat.apply.notice import ACTED
from ascend_compat.declare.feature import Feature, Rounding
from ascend_compat.declare.probes import Has
from ascend_compat.errors import CompatError
from ascend_compat.resolve import probe
from ascend_compat.resolve.features import feature
from ascend_compat.resolve.locate import read_text
from ascend_compat.switches import EVERYTHING
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.layers import digest
from ascend_compat.verify.models import recalled, remembered, tiny_models
from ascend_compat.verify.process import Failure, last_failure, run_job

T = TypeVar("T")
RAY = "ray==2.48.0"  # as in the plugin's images

#: Small, and otherwise the release's defaults.
ENGINE: dict[str, Any] = {
    "max_model_len": 512,
    "max_num_seqs": 4,
    "max_num_batched_tokens": 96,
    "enable_chunked_prefill": True,
    "enable_prefix_caching": True,
    "block_size": 128,
    "num_gpu_blocks_override": 24,
    "seed": 0,
}


def dtype_of(rounding: Rounding) -> str:
    return {"router": "float32", "int8": "bfloat16"}.get(rounding, rounding)


@dataclass(frozen=True)
class Launcher:
    env: Environment
    chosen_model: str | None
    variables: Mapping[str, str]
    log: Path
    timeout: float

    @property
    def cacheable(self) -> bool:
        """Only then do we know everything that a result depends on."""
        return self.chosen_model is None and self.env.device == "cpu"

    def prepared(self, what: str, prepare: Callable[[], T]) -> T:
        """A failure here is not the pair's."""
        try:
            return prepare()
        except Failure as failure:
            raise CompatError(f"{what}: {failure}\nThe log is {self.log}") from None

    @property
    def models(self) -> Path:
        return self.prepared(
            "the tiny models could not be made", lambda: tiny_models(self.env, self.log, self.timeout)
        )

    @property
    def _folder(self) -> str | None:
        return None if self.chosen_model else str(self.models)

    def model(self, wanted: Feature) -> str:
        return self.chosen_model or str(self.models / wanted.model)

    def rounding(self, wanted: Feature) -> Rounding:
        refuses_float32 = _MLA_IN_BFLOAT16 if wanted.model in ("moe", "mtp") else _CACHE_IN_HALF
        half = self.env.device == "npu" or probe.hold(
            refuses_float32, "vllm_ascend", self.env.plugin.package_dir
        )
        return "bfloat16" if half and dtype_of(wanted.rounding) == "float32" else wanted.rounding

    def settings(self, ids: Sequence[str]) -> dict[str, Any]:
        """Engine arguments and, in capitals, variables."""
        first = feature(ids[0])
        settings = {**ENGINE, "model": self.model(first), "dtype": dtype_of(self.rounding(first))}
        for wanted in map(feature, ids):
            settings |= {**wanted.engine, **wanted.variables}
            for condition, more in wanted.where.items():
                source = self.env.vllm if condition.package == "vllm" else self.env.plugin
                if probe.hold([condition], condition.package, source.package_dir):
                    settings |= more
        return dict(
            json.loads(json.dumps(settings).replace("{models}", json.dumps(self._folder or "")[1:-1]))
        )

    def inspect_models(self, ids: Sequence[str]) -> None:
        keys = ("model", "dtype", "max_model_len", "speculative_config")
        wanted = (
            {key: each[key] for key in keys if key in each} for each in (self.settings([id]) for id in ids)
        )
        engines = {digest(self.env.vllm.package_dir, engine): engine for engine in wanted}
        if new := {key: engine for key, engine in engines.items() if not recalled(f"inspected-{key}")}:
            variables = {**self.variables, "ASCEND_COMPAT_ALLOW": EVERYTHING}
            self.run("inspection", {"engines": list(new.values())}, variables, fork=True)
            for key in new:
                remembered(f"inspected-{key}", lambda: True)

    def launch(self, ids: Sequence[str], in_process: bool = True) -> tuple[dict[str, Any], list[str]]:
        """A record or a `Failure` for each feature that was reached, and the shims that acted."""
        kind, settings = feature(ids[0]).launcher, self.settings(ids)
        engine = {name: value for name, value in settings.items() if not name.isupper()}
        job = {"launcher": kind, "engine": engine, "models": self._folder, "features": list(ids)}
        acted: list[str] = []
        # With nothing cached vLLM inspects the model in a subprocess, which the shims must reach too.
        with self.engine_variables(engine, acted, inspected="serve" not in ids) as usual:
            variables = {
                **usual,
                "VLLM_ENABLE_V1_MULTIPROCESSING": "0" if in_process and kind != "server" else "1",
                "ASCEND_COMPAT_ALLOW": EVERYTHING,  # a refusal rests on an earlier result
                **{name: value for name, value in settings.items() if name.isupper()},
                **self.variables,
            }
            start = self.log.stat().st_size
            try:
                records = (self._on_cluster() if kind == "cluster" else self).run(
                    "prove", job, variables, kind == "script"
                )
            except Failure as failure:
                records = dict.fromkeys(ids, failure)
        return {id: record or last_failure(self.log, start) for id, record in records.items()}, acted

    @contextlib.contextmanager
    def engine_variables(
        self, engine: Mapping[str, Any], acted: list[str], inspected: bool = True
    ) -> Iterator[dict[str, str]]:
        """For one launch. When it is over, `acted` gains the shims that did."""
        on_cpu = self.env.device == "cpu"
        with tempfile.TemporaryDirectory() as scratch:
            variables = {
                "VLLM_WORKER_MULTIPROC_METHOD": "fork" if on_cpu else "spawn",
                "VLLM_CACHE_ROOT": scratch,  # a compiled graph must not come from another run
                ACTED: f"{scratch}/acted",
            }
            if on_cpu and engine.get("enforce_eager"):
                variables["TORCHDYNAMO_DISABLE"] = "1"  # or vLLM starts the compiler for a few helpers
            if on_cpu and inspected:
                shared = Path(self.env.variables["VLLM_CACHE_ROOT"], "modelinfos")
                shared.mkdir(exist_ok=True)
                Path(scratch, "modelinfos").symlink_to(shared)
            try:
                yield {**variables, **self.variables}
            finally:
                acted += sorted(set(read_text(Path(variables[ACTED])).split()))

    def run(self, module: str, job: Mapping[str, object], variables: Mapping[str, str], fork: bool) -> Any:
        module = f"ascend_compat.verify.inside.{module}"
        fork = fork and self.env.device == "cpu"
        return run_job(
            self.env, module, job, log=self.log, timeout=self.timeout, variables=variables, fork=fork
        )

    def _on_cluster(self) -> Launcher:
        if self.env.device != "cpu":
            raise CompatError("the ray scenario runs on the CPU stand-in only. Leave out --device.")
        launcher = replace(self, env=environment(self.env.plugin, self.env.vllm, extra=[RAY]))
        self.prepared(
            "the ray scenario needs a network namespace (in Docker: --cap-add SYS_ADMIN)",
            lambda: launcher.run("network", {}, {}, False),
        )
        return launcher


# vllm-ascend 0.19.1rc1 casts the query to bfloat16, then reads the cache in the query's type.
_MLA_IN_BFLOAT16 = [
    Has("vllm_ascend.attention.mla_v1", "q_nope.to(torch.bfloat16)"),
    Has("vllm_ascend.attention.mla_v1", "latent_kv_dim, dtype=q_nope.dtype"),
]
# vllm-ascend 0.29.0rc1 takes a KV cache of any type but these two for a quantized one.
_CACHE_IN_HALF = [
    Has("vllm_ascend.attention.attention_v1", "kv_cache_dtype in [torch.float16, torch.bfloat16]:")
]
