"""The additions of real releases, against the page and against lists that are made without `check`."""

import ast
import functools
import re

import pytest

from ascend_compat import check
from ascend_compat.check import Verdict
from ascend_compat.doctor.record import load_record
from ascend_compat.sources import obtain
from tools import build_additions
from tools.build_additions import PAIRS, own_vllm

pytestmark = pytest.mark.sources
additions = functools.cache(build_additions.additions)
SCHEDULERS_0_23 = ["balance-scheduler", "dynamic-batch-scheduler", "other-schedulers", "recompute-scheduler"]
SCHEDULERS_0_30 = ["balance-scheduler", "dyntra-scheduler", "other-schedulers", "recompute-scheduler"]

#: New fields of config classes that no argument leads to: vLLM fills them in.
FILLED_IN = {
    "ParallelConfig.assigned_physical_gpu_ids",
    "SpeechToTextParams.transcript_mode",
}


@pytest.fixture
def cache():
    """These use the real cache, where the releases are."""


def added(plugin, names_of):
    old, new = (obtain(version, "vllm").package_dir for version in (own_vllm(plugin), PAIRS[plugin]))
    return names_of(new) - names_of(old)


def nodes(files, kind):
    return [
        node for file in files for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, kind)
    ]


def fields(files, suffix=""):
    return {
        f"{cls.name}.{field.target.id}"
        for cls in nodes(files, ast.ClassDef)
        for field in cls.body
        if cls.name.endswith(suffix) and isinstance(field, ast.AnnAssign)
        if not re.search(r"^_|init=False|InitVar|ClassVar", ast.unparse(field))
    }


def test_the_page_is_current():
    expected = build_additions.page({plugin: additions(plugin) for plugin in PAIRS})
    assert build_additions.PAGE.read_text(encoding="utf-8") == expected, "run tools/build_additions.py"


@pytest.mark.parametrize("plugin", PAIRS)
def test_each_verdict_has_its_evidence(plugin):
    for each in additions(plugin):
        evidence = {
            Verdict.HANDLED: not each.losses and (each.readers or each.kind != "config-field"),
            Verdict.OTHER_HARDWARE: each.readers and not each.losses,
            Verdict.IGNORED: each.losses,
            Verdict.CARRIED: each.shim,
            Verdict.REFUSED: each.shim,
        }
        assert evidence[each.verdict], each


@pytest.mark.parametrize("plugin", PAIRS)
def test_every_flag_that_doctor_knows_has_a_verdict(plugin):
    record = load_record()
    having = {flag: record.having("flags", flag) for flag in record.names("flags")}
    new = {flag for flag, each in having.items() if PAIRS[plugin] in each and own_vllm(plugin) not in each}
    # vLLM accepts `--disable-x` for each `--enable-x`. A short flag is another spelling of a long one.
    spelt = {flag.replace("--disable-", "--enable-") for flag in new if flag.startswith("--")}
    assert spelt and spelt <= {each.name.replace("--disable-", "--enable-") for each in additions(plugin)}


@pytest.mark.parametrize("plugin", PAIRS)
def test_every_field_of_a_config_class_has_a_verdict(plugin):
    new = added(plugin, lambda package: fields(package.glob("config/*.py")))
    assert new and new - FILLED_IN <= {".".join(each.symbol.split(".")[-2:]) for each in additions(plugin)}


@pytest.mark.parametrize("plugin", PAIRS)
def test_every_field_of_a_request_has_a_verdict(plugin):
    def of_requests(package):
        engine = fields([package / "sampling_params.py", package / "pooling_params.py"], "Params")
        return engine | fields(package.glob("entrypoints/**/protocol.py"), "Request")

    new = added(plugin, of_requests)
    assert new and new <= {each.name for each in additions(plugin)}


@pytest.mark.parametrize("plugin", PAIRS)
def test_every_variable_has_a_verdict(plugin):
    new = added(
        plugin, lambda package: set(re.findall(r'(?m)^    "(\w+)":', (package / "envs.py").read_text()))
    )
    assert new == {each.name for each in additions(plugin) if each.kind == "variable"}


@pytest.mark.parametrize("plugin", PAIRS)
def test_every_route_has_a_verdict(plugin):
    def paths(package):
        files = [file for file in package.glob("entrypoints/**/*.py") if b"fastapi" in file.read_bytes()]
        calls = (ast.unparse(call) for call in nodes(files, ast.Call))
        return {path for call in calls for path in re.findall(r"^\w*(?:router|app)\.\w+\('(/[^']*)'", call)}

    assert added(plugin, paths) == {each.name for each in additions(plugin) if each.kind == "route"}


@functools.cache
def without_shims(plugin, vllm):
    sources = obtain(plugin, "vllm_ascend"), obtain(own_vllm(plugin), "vllm"), obtain(vllm, "vllm")
    return check.run(*sources, shims=False)


@pytest.mark.parametrize(
    ("pair", "name", "verdict", "features"),
    [
        ("0.23.0.post1 0.24.0", "--speculative-config.num_speculative_tokens_per_batch_size", "ignored", []),
        ("0.23.0.post1 0.24.0", "--prefill-schedule-interval", "ignored", SCHEDULERS_0_23),
        ("0.23.0.post1 0.24.0", "--device-ids", "handled", []),  # the plugin's worker reads it
        ("0.23.0.post1 0.24.0", "--watermark", "handled", []),
        ("0.23.0.post1 0.24.0", "VLLM_WSL2_ENABLE_PIN_MEMORY", "other-hardware", []),
        ("0.30.0rc2 0.31.0", "--sleep-preserve-parameter-names", "ignored", []),
        ("0.30.0rc2 0.31.0", "/release_kv_cache_memory", "ignored", []),
        ("0.30.0rc2 0.31.0", "--max-num-active-seqs", "ignored", SCHEDULERS_0_30),
        ("0.30.0rc2 0.31.0", "--profiler-config.torch_profiler_activities", "ignored", []),
        ("0.30.0rc2 0.31.0", "--engram-config.use_thp", "ignored", []),
        ("0.30.0rc2 0.31.0", "--enable-mamba-shared-prefix-checkpoint", "handled", []),
        ("0.30.0rc2 0.31.0", "--log-level", "handled", []),
        ("0.30.0rc2 0.31.0", "/kv_event_sources", "handled", []),
        ("0.30.0rc2 0.33.0", "--sleep-mode-offload-cudagraph", "ignored", []),
        ("0.30.0rc2 0.33.0", "--sleep-mode-backend", "ignored", []),
        ("0.35.0rc1 0.36.0", "--release-weight-page-cache", "ignored", []),
        ("0.35.0rc1 0.36.0", "--model-share-config.peers", "ignored", []),
        ("0.35.0rc1 0.36.0", "--speculative-config.draft_temperature_scale", "handled", []),
        ("0.35.0rc1 0.36.0", "--speculative-config.prefill_skip_draft_verification", "handled", []),
        ("0.35.0rc1 0.36.0", "--enable-prefill-hold", "handled", []),  # the plugin's schedulers read it
        ("0.35.0rc1 0.36.0", "--all2all-timeout-seconds", "other-hardware", []),
    ],
)
def test_known_verdicts(pair, name, verdict, features):
    (found,) = [each for each in without_shims(*pair.split()).additions if each.name == name]
    assert (found.verdict.value, found.features) == (verdict, features)


def test_the_gate_that_leaves_routed_experts_uncaptured_is_listed():
    branches = {(each.function, each.now) for each in without_shims("0.23.0.post1", "0.24.0").branches}
    assert ("NPUModelRunner._bind_routed_experts_capturer", "else") in branches
