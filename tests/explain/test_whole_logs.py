"""Logs as operators paste them: of launches that passed, with shims on, from CANN, and behind prefixes."""

import json

import pytest

PAIR = ("0.35.0rc1", "0.36.0")
SHIMS_ON = "ascend_compat: vllm-ascend 0.35.0rc1 on vLLM 0.36.0, bridged by 22 shims.\n"
OPTIONAL = (
    "Optional module torchcodec.decoders is installed but failed to import: No module named 'torchcodec'\n"
)
STARTED = "(APIServer pid=1) INFO:     Application startup complete.\n"


def traceback(error, *modules):
    frames = [
        f'  File "/env/site-packages/{each.replace(".", "/")}.py", line 1, in f\n    f()\n'
        for each in modules
    ]
    return f"Traceback (most recent call last):\n{''.join(frames)}{error}\n"


def test_a_launch_that_passed_has_no_error(explain):
    assert (
        explain(f"{SHIMS_ON}{OPTIONAL}ERROR 01-01 00:00:00 [x.py:1] no driver tool\n{STARTED}")["error"]
        is None
    )


def test_an_error_after_the_start_is_still_found(explain):
    log = OPTIONAL + STARTED + traceback("KeyError: 3", "vllm.v1.core")
    assert explain(log)["error"] == "KeyError: 3"
    assert "it broke" in explain(f"ERROR early\n{STARTED}ERROR it broke\n")["error"]


def test_an_argument_that_only_vllm_main_has_names_its_shim(explain):
    error = "TypeError: InputBatch.make_dummy() got an unexpected keyword argument 'is_prefill'"
    answer = explain(traceback(error, "vllm_ascend.worker.v2.input_batch"), *PAIR)
    assert answer["shim"] == "dummy-prefill-not-yet" and "ascend-compat run" in answer["fixes"][0]["fix"]


def test_a_log_that_says_that_shims_are_on_gets_no_advice_to_turn_them_on(explain):
    crash = traceback("KeyError: 3", "vllm.v1.core")
    assert "make sure that they were on" in explain(crash, *PAIR)["cause"]
    assert "make sure" not in explain(SHIMS_ON + crash, *PAIR)["cause"]


@pytest.mark.parametrize(
    "error",
    [
        "torch.OutOfMemoryError: NPU out of memory. Tried to allocate 2.00 GiB",
        "RuntimeError: call aclrtMalloc failed\nEL0004: Failed to allocate memory.",
    ],
)
def test_running_out_of_memory_is_not_blamed_on_the_pair(explain, error):
    answer = explain(traceback(error, "vllm_ascend.worker.worker"), *PAIR)
    assert "about memory" in answer["cause"] and not answer["fixes"]


def test_canns_own_cause_is_quoted(explain):
    lines = [
        "RuntimeError: call aclnnAdd failed, detail:EZ9999: Inner Error!",
        "EZ9999: [PID: 7] 2026-01-01-00:00:00.000.000 Op tiling failed.[FUNC:Run][FILE:a.cc][LINE:1]",
        "        TraceBack (most recent call last):",
        "        the dim of x must be 2, but is 3.[FUNC:Check][FILE:b.cc][LINE:2]",
    ]
    answer = explain(traceback("\n".join(lines), "vllm_ascend.ops.linear"), *PAIR)
    assert answer["cann_cause"] == "the dim of x must be 2, but is 3."
    assert explain(traceback("KeyError: 3\n    a line after it", "vllm.v1.core"))["cann_cause"] is None


@pytest.mark.parametrize(
    "wrap",
    [
        lambda number, line: f"10\u6708 05 12:00:{number:02} node vllm[71]: {line}",
        lambda number, line: f"vllm-7d9f-x2 server {line}",
        lambda number, line: f"[1,0]<stderr>:{line}",
        lambda number, line: f"{number + 8:6}\t{line}",
        lambda number, line: f'2026-10-05T12:00:{number:02}Z {{app="vllm"}} {line}',
        lambda number, line: json.dumps({"line": line, "timestamp": number}),
    ],
    ids=["journald in Chinese", "stern", "mpirun", "cat -n", "logcli", "Loki"],
)
def test_a_bare_error_is_found_behind_any_prefix(explain, wrap):
    lines = traceback("AssertionError", "vllm.v1.core", "vllm_ascend.worker.worker").splitlines()
    assert explain("\n".join(wrap(*each) for each in enumerate(lines)))["error"] == "AssertionError"


def test_a_dependency_that_a_later_plugin_requires_newer(explain):
    answer = explain(
        traceback("TypeError: incompatible arguments", "xgrammar.kernels.cpu"), "0.13.0", "0.13.0"
    )
    assert "requires xgrammar>=0.1.30" in answer["cause"] and "xgrammar==0.1.30" in answer["fixes"][0]["fix"]


def test_a_library_that_needs_the_next_vllm_is_offered_the_bridged_pair(explain):
    error = "ModuleNotFoundError: No module named 'vllm.tool_parsers.tool_strict_level'"
    answer = explain(traceback(error, "vllm_omni.entrypoints.openai"), "0.30.0rc2", "0.30.0")
    assert answer["fixes"][0]["message"] == "Install vllm-ascend 0.30.0rc2 on vLLM 0.31.0, and turn shims on"
