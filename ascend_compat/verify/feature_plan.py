"""The plan for features that share a launch: their settings, the tiny models, and their references."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ascend_compat.declare.feature import Feature, Rounding
from ascend_compat.declare.probes import Has
from ascend_compat.declare.trial import Output
from ascend_compat.errors import CompatError
from ascend_compat.resolve import probe
from ascend_compat.resolve.features import feature, feature_files
from ascend_compat.switches import EVERYTHING
from ascend_compat.verify import baselines
from ascend_compat.verify.environment import Environment
from ascend_compat.verify.inside.peers import rank_count
from ascend_compat.verify.launch import Job, Launcher
from ascend_compat.verify.layers import digest
from ascend_compat.verify.machine import Machine
from ascend_compat.verify.models import recalled, remembered, scores, tiny_models
from ascend_compat.verify.plan import Plan, Step
from ascend_compat.verify.references import Reference, is_a_reference, native_pair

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
_WITH_EXPERTS = ("moe", "qwen3-moe", "mtp")
_NOT_IN_TRANSFORMERS = ("w4a8", "mx", "sparse", "deepseek-v4")
_V2_RUNNER = "VLLM_USE_V2_MODEL_RUNNER"
# vllm-ascend 0.19.1rc1 casts the query to bfloat16, then reads the cache in the query's type.
_MLA_IN_BFLOAT16 = [
    Has("vllm_ascend.attention.mla_v1", "q_nope.to(torch.bfloat16)"),
    Has("vllm_ascend.attention.mla_v1", "latent_kv_dim, dtype=q_nope.dtype"),
]
# vllm-ascend 0.29.0rc1 takes a KV cache of any type but these two for a quantized one.
_CACHE_IN_HALF = [
    Has("vllm_ascend.attention.attention_v1", "kv_cache_dtype in [torch.float16, torch.bfloat16]:")
]


def dtype_of(rounding: Rounding) -> str:
    return {"router": "float32", "int8": "bfloat16"}.get(rounding, rounding)


def rounding_on(env: Environment, wanted: Feature) -> Rounding:
    """Return the feature's own rounding, or a half type where this plugin or device takes no float32."""
    if env.machine and env.chip == "310P":  # it has no bfloat16
        return "float16"
    refuses_float32 = _MLA_IN_BFLOAT16 if wanted.model in ("moe", "mtp", "mtp-twice") else _CACHE_IN_HALF
    half = env.device == "npu" or probe.hold(refuses_float32, "vllm_ascend", env.plugin.package_dir)
    return "bfloat16" if half and dtype_of(wanted.rounding) == "float32" else wanted.rounding


class FeaturePlan(Plan):
    def __init__(self, pair: Launcher, ids: Sequence[str], model: str | None = None) -> None:
        """`model` is the user's, in place of the tiny ones."""
        self._pair, self._ids, self._chosen = pair, ids, model
        self._models = None if model else _tiny_models(pair, feature(ids[0]).model)
        self.steps = [
            Step(
                id, rounding_on(pair.env, each), each.evidence, self._in_transformers(id), each.against_native
            )
            for id, each in zip(ids, map(feature, ids), strict=True)
        ]

    def _in_transformers(self, id: str) -> bool:
        """On the stand-in, these models' made-up results already keep transformers from judging them."""
        return not (self._pair.env.machine and not self._chosen and feature(id).model in _NOT_IN_TRANSFORMERS)

    @property
    def subject(self) -> object:
        """What a baseline of this launch is known by. The folder of tiny models is named for its content."""
        return self._chosen or Path(str(self._models)).name, self._ids

    def _model(self, id: str) -> str:
        return self._chosen or f"{self._models}/{feature(id).model}"

    def settings(self, env: Environment) -> dict[str, Any]:
        """Return the engine arguments and, in capitals, the variables."""
        settings = {**ENGINE, "model": self._model(self._ids[0]), "dtype": dtype_of(self.steps[0].rounding)}
        for wanted in map(feature, self._ids):
            settings |= {**wanted.engine, **wanted.variables}
            for condition, more in wanted.where.items():
                source = env.vllm if condition.package == "vllm" else env.plugin
                if probe.hold([condition], condition.package, source.package_dir):
                    settings |= more
        return dict(
            json.loads(json.dumps(settings).replace("{models}", json.dumps(self._models or "")[1:-1]))
        )

    def job(self, launcher: Launcher) -> Job:
        kind, settings = feature(self._ids[0]).launcher, self.settings(launcher.env)
        if machine := launcher.env.machine:
            settings |= machine.share(rank_count(settings), self._memory(machine))
        own_process = kind == "server" or ("speculative_config" in settings and self._drafts_need_a_process())
        variables = {
            "VLLM_ENABLE_V1_MULTIPROCESSING": "1" if own_process else "0",
            "ASCEND_COMPAT_ALLOW": EVERYTHING,  # a refusal rests on an earlier result
            **{name: value for name, value in settings.items() if name.isupper()},
        }
        return Job(
            kind,
            {name: value for name, value in settings.items() if not name.isupper()},
            list(self._ids),
            variables,
            {"models": self._models},
            inputs=None if self._chosen else [feature_files()[id] for id in self._ids],
            inspects="serve" in self._ids,  # the shims must reach that subprocess too
        )

    def _memory(self, machine: Machine) -> int:
        """Return how much of a card the engine may take. The size of a model on a hub is not known."""
        if not self._chosen:
            return machine.small_share
        if weights := size_of_weights(self._chosen):
            return machine.small_share + weights
        return int(0.9 * max(card.free for card in machine.cards))

    def _drafts_need_a_process(self) -> bool:
        """Before vLLM 0.14 only an engine in its own process collects drafts. Both sides then use one."""
        native = native_pair(self._pair)
        vllm = (native.launcher if native else self._pair).env.vllm
        return b"post_step" not in (vllm.package_dir / "v1/engine/core_client.py").read_bytes()

    def references(self, step: Step) -> Iterator[Reference | None]:
        if is_a_reference(self._pair):
            return
        if self._pair.env.machine:
            yield from filter(None, [baselines.recorded(self._pair, self.subject)])
        elif native := native_pair(self._pair):
            # A shim may give a feature to a runner that lacks it natively. No native launch is like that one.
            runners = {self.settings(each.env).get(_V2_RUNNER) for each in (self._pair, native.launcher)}
            if step.needs_a_pair or len(runners) == 1:
                yield native
        elif step.needs_a_pair:
            raise CompatError(
                f"cannot tell which vLLM {self._pair.env.plugin.label} was written for, so there is no "
                "native pair to compare with. dense, moe, parallel, serve and ray need none: "
                "choose them with --scenario."
            )

    def scores(self, step: Step, outputs: Sequence[Output]) -> tuple[Sequence[Output], Any]:
        pair, model = self._pair, self._model(step.name)
        cache = not self._chosen and pair.env.device == "cpu"
        return outputs, pair.prepared(
            f"transformers could not run {model}",
            lambda: scores(pair.env, model, outputs, pair.log, pair.timeout, cache=cache),
        )


def size_of_weights(model: str) -> int:
    """Return the bytes of a local model's weights, or 0 for a name on a hub."""
    return sum(
        file.stat().st_size for kind in ("safetensors", "bin") for file in Path(model).glob(f"*.{kind}")
    )


def _tiny_models(pair: Launcher, model: str) -> str:
    for_cards = bool(pair.env.machine) and model in _WITH_EXPERTS
    make = partial(tiny_models, pair.env, pair.log, pair.timeout, for_cards=for_cards)
    return str(pair.prepared("the tiny models could not be made", make))


def inspect_models(pair: Launcher, ids: Sequence[str]) -> None:
    """Fill vLLM's cache of inspected models in one process, where each launch would start its own."""
    keys = ("model", "dtype", "max_model_len", "speculative_config")
    settings = (FeaturePlan(pair, [id]).settings(pair.env) for id in ids)
    wanted = ({key: each[key] for key in keys if key in each} for each in settings)
    engines = {digest(pair.env.vllm.package_dir, engine): engine for engine in wanted}
    if new := {key: engine for key, engine in engines.items() if not recalled(f"inspected-{key}")}:
        variables = {**pair.variables, "ASCEND_COMPAT_ALLOW": EVERYTHING}
        pair.run("inspection", {"engines": list(new.values())}, variables, fork=True)
        for key in new:
            remembered(f"inspected-{key}", lambda: True)
