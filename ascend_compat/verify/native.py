"""What a feature gives on the plugin's native pair: the reference for every other vLLM.

Shims are on there too, since some of them repair a fault that the native pair has.
"""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ascend_compat.declare.probes import Has
from ascend_compat.errors import CompatError
from ascend_compat.resolve import probe
from ascend_compat.resolve.catalogue import fingerprint
from ascend_compat.resolve.features import feature_files
from ascend_compat.resolve.identify import identify
from ascend_compat.resolve.locate import PACKAGE
from ascend_compat.support.assessment import assess
from ascend_compat.verify.environment import environment
from ascend_compat.verify.launch import Launcher
from ascend_compat.verify.layers import digest
from ascend_compat.verify.models import AS_REFERENCE, INSIDE, recalled, remembered
from ascend_compat.verify.process import Failure

_V1_RUNNER = Has("vllm.v1.worker.gpu_model_runner")


class Native:
    def __init__(self, pair: Launcher) -> None:
        release = identify(pair.env.plugin.package_dir).written_for
        if not release:
            raise CompatError(
                f"cannot tell which vLLM {pair.env.plugin.label} was written for, so there is no native pair "
                "to compare with. dense, moe, parallel, serve and ray need none: choose them with --scenario."
            )
        env = environment(pair.env.plugin, release, device=pair.env.device, chip=pair.env.chip)
        # Where vLLM has only the V2 runner left, so has the reference: the two runners sample differently.
        had, has = (probe.hold([_V1_RUNNER], "vllm", each.vllm.package_dir) for each in (env, pair.env))
        self._runner = {"VLLM_USE_V2_MODEL_RUNNER": "1"} if had and not has else {}
        self.launcher = replace(pair, env=env, variables={**AS_REFERENCE, **self._runner})
        self._records: dict[str, Any] = {}

    @property
    def collects_drafts_in_process(self) -> bool:
        """Before vLLM 0.14 only an engine in its own process does."""
        return b"post_step" in (self.launcher.env.vllm.package_dir / "v1/engine/core_client.py").read_bytes()

    def offer(self, id: str, record: dict[str, Any]) -> None:
        """A record of this very pair, from a launch with all of its shims."""
        self._records[id] = remembered(self._key(id), lambda: record) if self.launcher.cacheable else record

    def record(self, id: str, pack: Sequence[str]) -> dict[str, Any]:
        """Launches the others of the pack with it, if that spares them a launch."""
        for ids in ([id, *(other for other in pack if other != id and not self._known(other))], [id]):
            if self._known(id):
                break
            records, _ = self.launcher.launch(ids, self.collects_drafts_in_process)
            for name, record in records.items():
                if not isinstance(record, Failure) and "outputs" in record:
                    self.offer(name, record)
            if ids == [id] and not self._known(id):
                error = records[id]
                if not isinstance(error, Failure):
                    error = error.get("not_shown") or error["wrong_output"]
                raise CompatError(
                    f"the native pair, {self.launcher.env.label}, failed: {error}\n"
                    f"The log is {self.launcher.log}"
                )
        return dict(self._records[id])

    def _known(self, id: str) -> bool:
        if id not in self._records and self.launcher.cacheable and (record := recalled(self._key(id))):
            self._records[id] = record
        return id in self._records

    def _key(self, id: str) -> str:
        """Everything that decides what a pair generates."""
        env, settings = self.launcher.env, {**self.launcher.settings([id]), **self._runner}
        code = [_code(tree) for tree in (env.plugin.package_dir, INSIDE, INSIDE.with_name("standin"))]
        code += [
            file.read_text(encoding="utf-8") for file in (feature_files()[id], PACKAGE / "declare/trial.py")
        ]
        return (
            f"native-{id}-{digest(settings, env.vllm.package_dir, env.layers, env.chip, code, self._shims)}"
        )

    @cached_property
    def _shims(self) -> str:
        env = self.launcher.env
        return fingerprint(assess(identify(env.vllm.package_dir), identify(env.plugin.package_dir)).shims)


@cache
def _code(tree: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(tree.rglob("*.py")))).hexdigest()
