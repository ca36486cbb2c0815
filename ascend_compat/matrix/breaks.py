"""Runs `check` on a pair, and finds what an operator would have to use to meet each uncovered break."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ascend_compat import check
from ascend_compat.check.additions.wording import why_ignored
from ascend_compat.check.finding import Finding
from ascend_compat.declare.subjects import Model, Option, Subject, Together, Uses
from ascend_compat.declare.target import Target
from ascend_compat.matrix.record import brief
from ascend_compat.resolve.catalogue import load_catalogue
from ascend_compat.resolve.features import feature_of
from ascend_compat.resolve.results import Break
from ascend_compat.sources import Source, obtain
from ascend_compat.sources.registry import model_modules, plugins_model_modules

#: Names, of vLLM's or the plugin's, that serve one subject. `Feature.code` can name only the plugin's files.
_SUBJECTS: dict[str, Subject] = {
    r"\.gpu\.sample\.gumbel|AutoRegressiveAclGraphManager": Uses("v2-runner"),
    r"\.layers\.fla\.": Uses("hybrid"),
    r"elastic_ep_execute": Option("enable_elastic_ep"),
    r"_allow_microbatching": Option("enable_dbo"),
    r"patch_multiproc_executor": Uses("eplb"),  # only its balancer needs workers that may have children
    r"patch_deepseek_v4_tool_call_parser": Option("tool_call_parser", "deepseek_v4"),
    r"patch_glm_tool_call_streaming": Option("tool_call_parser", "glm45", "glm47"),
    r"patch_glm_reasoning_usage": Option("reasoning_parser", "glm45", "glm47"),
    r"patch_parser_reasoning_usage": Option("reasoning_parser"),
    r"patch_minimax_m2_linear_attn": Model("MiniMax-M2", "MiniMaxM2"),
    r"patch_kv_cache_utils": Model("DeepSeek V4 and GLM-5 Next", "DeepseekV4|Glm5Next"),
    r"SFAIndexerCacheSpec": Uses("sparse-attention"),
    r"models\.layer\.attention|CircularBufferManager": Uses("compressed-attention"),
    r"MLAAttentionSpec": Uses("moe"),
}
_RAISING = ("module-missing", "name-missing", "attribute-missing", "call-signature", "override-signature")


def examine(plugin: str | Source, old: str, new: str | Source) -> dict[str, tuple[Break, ...]]:
    """Return the `open` breaks and the `ignored` settings, as a pair's results hold them."""
    plugin, new = obtain(plugin, "vllm_ascend"), obtain(new, "vllm")
    report = check.run(plugin, obtain(old, "vllm"), new)
    models = models_by_module(plugin, new)
    theirs = {entry.id for entry in load_catalogue() if not entry.built_in}
    breaks = [Break(None, f"`check` could not read {file}") for file, _ in report.unreadable]
    for finding in report.findings:
        if finding.shim is None or finding.shim in theirs:
            breaks += breaks_of(finding, models)
    ignored = tuple(Break(each.subject, why_ignored(each)) for each in report.ignored)
    return {"open": _distinct(breaks), "ignored": ignored}


def models_by_module(plugin: Source, vllm: Source) -> dict[str, list[str]]:
    return {**model_modules(vllm.package_dir), **plugins_model_modules(plugin.package_dir)}


def breaks_of(finding: Finding, models: Mapping[str, list[str]]) -> Iterator[Break]:
    """`models` lists the architectures that each module of vLLM and of the plugin defines."""
    message, function = brief(finding.message), _raising_function(finding)
    if architectures := _architectures(finding, models):
        yield from (Break(Model(name), message) for name in architectures)
    elif function:
        target = Target.parse(finding.target)
        names = [finding.member or target.dotted.rpartition(".")[2], *(move.name for move in finding.moves)]
        yield Break(_feature(finding), message, function, tuple(dict.fromkeys(names)))
    else:
        place = f"{finding.site} {finding.target} {finding.member} {finding.replacement}"
        listed = (subject for pattern, subject in _SUBJECTS.items() if re.search(pattern, place))
        yield Break(_feature(finding) or next(listed, None), message)


def _architectures(finding: Finding, models: Mapping[str, list[str]]) -> list[str]:
    """Return the models whose own file has the break, or whose file in vLLM the broken code patches."""
    module = Target.parse(finding.site).module
    package = ".".join(module.split(".")[:3])  # one model's modules share vllm_ascend.models.NAME
    if module in models:
        return models[module]
    if siblings := [names for other, names in models.items() if f"{other}.".startswith(f"{package}.")]:
        return [name for names in siblings for name in names] if package != "vllm_ascend.models" else []
    return [] if finding.features else models.get(Target.parse(finding.target).module, [])


def _feature(finding: Finding) -> Subject | None:
    """A new `supports_*` flag matters only to a launch that also uses what the flag claims to support."""
    if not finding.features:
        return None
    own, member = finding.features[0], finding.member or ""
    claimed = feature_of(member) if member.startswith("supports_") else None
    return Together(own, claimed) if claimed and claimed != own else Uses(own)


def _raising_function(finding: Finding) -> str | None:
    """Return the plugin's function whose call raises an error that names the break, if there is one."""
    if finding.kind == "patch-target" and finding.member and finding.replacement:
        site = finding.replacement  # vLLM calls it with an argument that it does not take
    elif finding.kind in _RAISING:
        site = finding.site
    else:
        return None
    site = site.partition(".<locals>")[0]
    parts = Target.parse(site).parts
    return site if parts and not parts[-1].lstrip("_")[0].isupper() else None


def _distinct(breaks: list[Break]) -> tuple[Break, ...]:
    """Keep one break for each subject, function and error."""
    first: dict[object, Break] = {}
    for each in breaks:
        first.setdefault((each.subject or each.message, each.site, each.names), each)
    return tuple(
        sorted(first.values(), key=lambda each: (each.subject.id if each.subject else "", each.site))
    )
