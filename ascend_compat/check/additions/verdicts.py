"""Gives each addition its verdict: first from the source of vLLM and the plugin, then from the shims."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ascend_compat.check.addition import Addition, Loss, Verdict
from ascend_compat.check.additions import flow
from ascend_compat.check.additions.listing import Setting, new_settings
from ascend_compat.check.additions.reach import (
    OTHER_HARDWARE,
    UNUSED,
    Fate,
    Reach,
    Standin,
    is_split_by_vendor,
    optional_feature,
)
from ascend_compat.check.additions.routes import routes, worker_calls
from ascend_compat.check.conventions import V2_PACKAGE, V2_RUNNER, is_config, names_other_hardware
from ascend_compat.check.infer.definitions import Class, Function
from ascend_compat.check.infer.program import Program
from ascend_compat.check.infer.scopes import Module
from ascend_compat.check.usage.usage import Usage
from ascend_compat.declare.subjects import Route, Subject, Uses
from ascend_compat.declare.target import Target
from ascend_compat.resolve.loading import Entry

Code = Function | Module
_V1_CODE = re.compile(r"\.v1\.(worker\.gpu_model_runner|sample\.|spec_decode\.)")


def find(old: Program, new: Usage, shims: Sequence[Entry]) -> tuple[Addition, ...]:
    """Return all that the new vLLM adds, or nothing for a plugin that has no worker of its own."""
    reach = Reach(new)
    if reach.worker is None:
        return ()
    found: dict[str, Addition] = {}
    for setting in new_settings(old, new.program):
        addition = _of_setting(setting, old, reach)
        whole = found.get(setting.parent or "")
        if whole and _decides_for_its_fields(whole, addition):
            addition = replace(addition, verdict=whole.verdict, losses=whole.losses, shim=whole.shim)
        found[setting.name] = _with_shims(addition, shims)
    return (
        *found.values(),
        *(_with_shims(each, shims) for each in _of_routes(old, new.program, reach.worker)),
    )


def _decides_for_its_fields(whole: Addition, field: Addition) -> bool:
    """Return whether the verdict on a new config as a whole stands for one of its fields."""
    if whole.verdict is Verdict.REFUSED:
        return True
    return field.verdict is Verdict.HANDLED and whole.verdict is not Verdict.HANDLED


def _of_setting(setting: Setting, old: Program, reach: Reach) -> Addition:
    reads = flow.follow(setting.holder, old, reach.program, lambda code: reach.fate(code).runs)
    fates = [(read, _fate(read, setting, reach)) for read in reads]
    in_plugin: flow.Uses = Counter()
    # A property of a config class passes the setting on to the plugin, even if the property is not new.
    properties = [
        copy for read in reads if _is_config(read.code) for copy in read.copies if copy.name == read.code.name
    ]
    for holder in dict.fromkeys([setting.holder, *(read.holder for read in reads), *properties]):
        in_plugin.update(flow.uses_in_plugin(holder, reach.program))
    running = [read.code for read, fate in fates if fate.runs and read.acts] + list(in_plugin)
    running.sort(key=_is_config)
    elsewhere = [read.code for read, fate in fates if fate.other_hardware]
    losses = [
        Loss(read.code.target, standin.code.target, standin.feature)
        for read, fate in fates
        for standin in fate.replaced_by
        if not _does_the_same(standin, read.code, reads, in_plugin)
    ]
    losses = _by_runner(losses, running, reach)
    # A config class that adjusts its other fields to a setting does not put that setting into effect.
    is_idle = not losses and all(map(_is_config, running))
    if is_idle:
        losses = [Loss(read.code.target, None) for read, fate in fates if fate == UNUSED]
    if names_other_hardware(setting.name) or (is_idle and elsewhere and not losses):
        verdict, running, losses = Verdict.OTHER_HARDWARE, elsewhere or [read.code for read in reads], []
    else:
        verdict = Verdict.IGNORED if losses else Verdict.HANDLED
    return Addition(
        kind=setting.kind,
        name=setting.name,
        symbol=setting.symbol,
        subject=setting.subject,
        verdict=verdict,
        readers=tuple(dict.fromkeys(code.target for code in running)),
        losses=tuple(dict.fromkeys(losses)),
    )


def _is_config(code: Code) -> bool:
    return is_config(code.module.name)


def _fate(read: flow.Read, setting: Setting, reach: Reach) -> Fate:
    """Return the fate of the code that reads a setting.

    In a vendor's copy of a model, or behind a test for a device, a variable tunes that vendor's kernels. An
    option there asks for something that an NPU could do as well, so it is not put down to other hardware.
    """
    if read.guarded:
        return OTHER_HARDWARE if setting.kind == "variable" else UNUSED
    fate = reach.fate(read.code)
    if fate.other_hardware and is_split_by_vendor(read.code.module) and setting.kind != "variable":
        return UNUSED
    return fate


def _does_the_same(standin: Standin, reader: Code, reads: list[flow.Read], in_plugin: flow.Uses) -> bool:
    """Return whether the plugin uses the value itself, as it does if it was written for the new vLLM too."""
    code = standin.code
    if isinstance(code, Function) and code.name == reader.name:
        # A copy that uses it in fewer places than the original has left some out.
        nearby = sum(uses for user, uses in in_plugin.items() if user.module is code.module)
        return nearby >= sum(read.uses for read in reads if read.code is reader)
    return any(optional_feature(user) in (None, standin.feature) for user in in_plugin)


def _by_runner(losses: list[Loss], running: list[Code], reach: Reach) -> list[Loss]:
    """Return the losses, with those marked that the second model runner avoids."""
    in_v2 = [code for code in running if V2_PACKAGE in code.module.name]
    if not reach.v1_runner or not in_v2:
        return losses
    outside = [code for code in running if code not in in_v2 and not _is_config(code)]
    if not losses and not outside:
        return [Loss(in_v2[0].target, reach.v1_runner.target, unless=V2_RUNNER)]
    return [loss._replace(unless=V2_RUNNER) if _V1_CODE.search(loss.reader) else loss for loss in losses]


def _of_routes(old: Program, new: Program, worker: Class) -> Iterator[Addition]:
    known = routes(old)
    for path, handler in routes(new).items():
        if path in known:
            continue
        lacking = {name: sender for name, sender in worker_calls(handler, old, new) if _lacks(worker, name)}
        method = next(iter(lacking), None)
        yield Addition(
            kind="route",
            name=path,
            symbol=Target.parse(f"{worker.target}.{method}" if method else handler).dotted,
            subject=Route(path),
            verdict=Verdict.IGNORED if lacking else Verdict.HANDLED,
            readers=(handler,),
            losses=tuple(Loss(sender.target, worker.target) for sender in lacking.values()),
        )


def _lacks(worker: Class, name: str) -> bool:
    method = worker.resolve_method(name)
    return method.raised is not None if method else not worker.owner_of(name)


def _with_shims(addition: Addition, shims: Sequence[Entry]) -> Addition:
    for entry in shims:
        if any(_is_named(addition, Target.parse(name).dotted) for name in entry.shim.covers):
            return replace(addition, verdict=Verdict.CARRIED, shim=entry.id)
    broken = {
        frozenset(each.parts): entry.id
        for entry in shims
        for each in entry.shim.broken
        if isinstance(each, Subject)
    }
    whole = broken.get(frozenset([addition.subject]))
    each = [broken.get(frozenset([addition.subject, Uses(feature)])) for feature in addition.features]
    if whole or (each and all(each)):
        return replace(addition, verdict=Verdict.REFUSED, shim=whole or each[0])
    return addition


def _is_named(addition: Addition, covered: str) -> bool:
    """A route's worker method may be named on vLLM's worker or on the plugin's."""
    if addition.kind == "route" and addition.losses:
        return "Worker" in covered and covered.rpartition(".")[2] == addition.symbol.rpartition(".")[2]
    return covered == addition.symbol
