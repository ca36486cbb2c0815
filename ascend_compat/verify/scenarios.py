"""The scenarios: what each asks of a pair, and what it is compared with."""

from __future__ import annotations

import contextlib
import hashlib
import os
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ascend_compat.errors import CompatError
from ascend_compat.resolve.identify import identify
from ascend_compat.sources import cache_dir
from ascend_compat.verify import judge, prompts
from ascend_compat.verify.environment import Environment, environment
from ascend_compat.verify.layers import digest
from ascend_compat.verify.models import INSIDE, SHIMS_OFF, reference, remembered, tiny_models
from ascend_compat.verify.process import Failure, run_job

TIMEOUT = 900.0
LOGS_KEPT = 7 * 24 * 3600
RAY = "ray==2.48.0"  # as in the plugin's images
GREEDY_TOKENS, DRAFTS = 8, 3
NGRAM = {"method": "ngram", "num_speculative_tokens": DRAFTS, "prompt_lookup_min": 1, "prompt_lookup_max": 3}
SAMPLING = {"temperature": 0.9, "top_k": 20, "top_p": 0.95, "max_tokens": 40, "ignore_eos": True}

#: The largest error allowed in a log-probability. Even in float32, newer releases round the MoE router's
#: logits and MLA's prefill to bfloat16.
TOLERANCE = {"dense": 0.002, "moe": 0.1, "bfloat16": 0.25}

ENGINE: dict[str, Any] = {
    "enforce_eager": True,
    "max_model_len": 512,
    "max_num_seqs": 4,
    "max_num_batched_tokens": 96,
    "enable_chunked_prefill": True,
    "enable_prefix_caching": True,
    "block_size": 128,
    "num_gpu_blocks_override": 24,
    "seed": 0,
}


@dataclass(frozen=True)
class Result:
    name: str
    passed: bool
    error: str | None
    log: Path
    seconds: float
    detail: str | None = None
    """For a pass, what was compared."""


def run_scenario(
    env: Environment,
    name: str,
    *,
    model: str | None = None,
    shims: bool = True,
    skip: Sequence[str] = (),
    timeout: float = TIMEOUT,
) -> Result:
    """`skip` adds to ASCEND_COMPAT_SKIP, and `timeout` limits each launch.

    A pair that fails gives a Result. CompatError means that there was nothing to compare it with.
    """
    if name not in SCENARIOS:
        raise CompatError(f"there is no scenario {name!r}. Choose from {', '.join(SCENARIOS)}.")
    skipped = ",".join(filter(None, [env.variables.get("ASCEND_COMPAT_SKIP"), *skip]))
    variables = {"ASCEND_COMPAT_SKIP": skipped} if shims else SHIMS_OFF
    if model and Path(model).expanduser().exists():
        model = str(Path(model).expanduser().resolve())
    run = _Run(env, model, variables, _new_log(env, name), timeout)
    start = time.monotonic()
    try:
        detail, error = SCENARIOS[name](run), None
    except Failure as failure:
        detail, error = None, str(failure)
    return Result(name, error is None, error, run.log, round(time.monotonic() - start, 1), detail)


def _new_log(env: Environment, scenario: str) -> Path:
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


@dataclass(frozen=True)
class _Run:
    env: Environment
    chosen_model: str | None
    variables: Mapping[str, str]
    log: Path
    timeout: float

    @property
    def cacheable(self) -> bool:
        """Only then do we know everything that a result depends on."""
        return self.chosen_model is None and self.env.device == "cpu"

    def prepared(self, what: str, prepare: Callable[[], Any]) -> Any:
        """A failure here is not the pair's."""
        try:
            return prepare()
        except Failure as failure:
            raise CompatError(f"{what}: {failure}\nThe log is {self.log}") from None

    def engine(self, kind: str, **options: object) -> dict[str, Any]:
        model = self.chosen_model or self.prepared(
            "the tiny models could not be made", lambda: tiny_models(self.env, self.log, self.timeout) / kind
        )
        needs_half = _mla_runs_only_in_bfloat16 if kind == "moe" else _attention_refuses_float32
        half = self.env.device == "npu" or needs_half(self.env)
        dtype = "bfloat16" if half else "float32"
        return {**ENGINE, "model": str(model), "dtype": dtype, **options}

    def reference(self, model: str) -> Any:
        # The tiny models' tokens are bytes, so a prompt that spans a block needs fewer words.
        texts = prompts.for_greedy(words=self.chosen_model is not None)
        job = {"model": model, "texts": texts, "tokens": GREEDY_TOKENS}
        return self.prepared(
            f"transformers could not run {model}",
            lambda: reference(self.env, job, self.log, self.timeout, cache=self.cacheable),
        )

    def launch(self, module: str, job: Mapping[str, object], **variables: str) -> Any:
        if self.env.device == "cpu":  # in eager mode vLLM would start the compiler for a few one-line helpers
            variables["TORCHDYNAMO_DISABLE"] = "1"
        return run_job(
            self.env,
            f"ascend_compat.verify.inside.{module}",
            job,
            log=self.log,
            timeout=self.timeout,
            variables={**self.variables, **variables},
        )


def _mla_runs_only_in_bfloat16(env: Environment) -> bool:
    """vllm-ascend 0.19.1rc1 casts the query to bfloat16, then reads the cache in the query's type."""
    mla = env.plugin.package_dir / "attention" / "mla_v1.py"
    source = mla.read_bytes() if mla.exists() else b""
    return b"q_nope.to(torch.bfloat16)" in source and b"latent_kv_dim, dtype=q_nope.dtype" in source


def _attention_refuses_float32(env: Environment) -> bool:
    """vllm-ascend 0.29.0rc1 takes a KV cache of any type but these two for a quantized one."""
    attention = env.plugin.package_dir / "attention" / "attention_v1.py"
    return (
        attention.exists() and b"kv_cache_dtype in [torch.float16, torch.bfloat16]:" in attention.read_bytes()
    )


def _greedy_job(engine: dict[str, Any], expected: Any) -> dict[str, Any]:
    sampling = {"temperature": 0, "max_tokens": GREEDY_TOKENS, "ignore_eos": True, "logprobs": 5}
    *first, repeat = ({"prompt": each["prompt"], **sampling} for each in expected)
    return {"engine": engine, "batches": [first, [repeat]]}


def _greedy(run: _Run, kind: str, ranks: int = 1) -> str:
    engine = run.engine(kind, tensor_parallel_size=ranks)
    expected = run.reference(engine["model"])
    job = _greedy_job(engine, expected)
    result = run.launch(
        "generate", job, VLLM_ENABLE_V1_MULTIPROCESSING="0", VLLM_WORKER_MULTIPROC_METHOD="spawn"
    )
    judge.ran_in_plugin(result["workers"], ranks)
    if kind == "moe":
        judge.ran_plugin_moe(result["workers"])
    half = engine["dtype"] == "bfloat16"
    tolerance = TOLERANCE["bfloat16" if half else kind]
    detail = judge.same_as_transformers(result["outputs"], expected, tolerance, allow_ties=half)
    judge.chunked_and_cached(result, len(expected[0]["prompt"]))
    return detail


def _sampled(run: _Run) -> str:
    own = environment(run.env.plugin, _native_vllm(run.env), device=run.env.device)
    requests = [
        {"prompt": text, "seed": seed, **SAMPLING} for seed, text in enumerate(prompts.FOR_SAMPLING, 1)
    ]
    # Before vLLM 0.14 only an engine in its own process collects drafts. What that batches together
    # depends on timing, so it gets one request at a time.
    in_process = b"post_step" in (own.vllm.package_dir / "v1" / "engine" / "core_client.py").read_bytes()
    batches = [requests] if in_process else [[request] for request in requests]
    job = {"engine": run.engine("dense", speculative_config=NGRAM), "batches": batches}

    def sample(each: _Run) -> Any:
        return each.launch("generate", job, VLLM_ENABLE_V1_MULTIPROCESSING="0" if in_process else "1")

    result = sample(run)
    judge.ran_in_plugin(result["workers"], 1)

    def on_native_pair() -> Any:
        if run.variables == SHIMS_OFF and own.python == run.env.python and run.env.device == "cpu":
            return result
        control = _Run(own, run.chosen_model, SHIMS_OFF, run.log, run.timeout)
        return run.prepared(f"the native pair, {own.label}, failed", lambda: sample(control))

    native = (
        remembered(f"sampled-{_fingerprint(own, job)}", on_native_pair) if run.cacheable else on_native_pair()
    )
    return judge.same_as_native(result, native, own.vllm.label, DRAFTS)


def _native_vllm(env: Environment) -> str:
    if release := identify(env.plugin.package_dir).written_for:
        return release
    raise CompatError(
        f"cannot tell which vLLM {env.plugin.label} was written for, so `sampled` has no native pair. "
        "Choose the other scenarios with --scenario."
    )


def _fingerprint(env: Environment, job: object) -> str:
    """Everything that decides what a pair generates without shims."""
    content = hashlib.sha256()
    trees = (env.plugin.package_dir, INSIDE.with_name("standin"))
    drivers = (INSIDE / "generate.py", INSIDE / "witness.py")
    for file in sorted([*drivers, *(file for tree in trees for file in tree.rglob("*.py"))]):
        content.update(file.read_bytes())
    return digest(job, env.vllm.package_dir, env.layers, content.hexdigest())


def _serve(run: _Run) -> str:
    engine = run.engine("dense")
    expected = run.reference(engine["model"])[1]
    request = {
        "prompt": expected["prompt"],
        "temperature": 0,
        "max_tokens": GREEDY_TOKENS,
        "ignore_eos": True,
    }
    job = {
        "engine": engine,
        "request": {**request, "skip_special_tokens": False},
        "shims": run.variables != SHIMS_OFF,
    }
    # With an empty cache vLLM inspects the model in a subprocess, which the shims must reach too.
    with tempfile.TemporaryDirectory() as empty:
        result = run.launch("serve", job, VLLM_CACHE_ROOT=empty, VLLM_WORKER_MULTIPROC_METHOD="spawn")
    return judge.served(result, engine["model"], expected)


def _ray(run: _Run) -> str:
    if run.env.device != "cpu":
        raise CompatError("the ray scenario runs on the CPU stand-in only. Leave out --device.")
    engine = run.engine("dense", tensor_parallel_size=2, distributed_executor_backend="ray")
    expected = run.reference(engine["model"])
    run = replace(run, env=environment(run.env.plugin, run.env.vllm, extra=[RAY]))
    run.prepared(
        "the ray scenario needs a network namespace (in Docker: --cap-add SYS_ADMIN)",
        lambda: run.launch("network", {}),
    )
    result = run.launch("cluster", _greedy_job(engine, expected), VLLM_ENABLE_V1_MULTIPROCESSING="0")
    judge.ran_in_plugin(result["workers"], 2)
    return f"on two nodes, {judge.same_as_transformers(result['outputs'], expected, TOLERANCE['dense'])}"


SCENARIOS: dict[str, Callable[[_Run], str]] = {
    "dense": lambda run: _greedy(run, "dense"),
    "moe": lambda run: _greedy(run, "moe"),
    "sampled": _sampled,
    "parallel": lambda run: _greedy(run, "moe", ranks=2),
    "serve": _serve,
    "ray": _ray,
}
