"""Errors that come of the install, the model or the command. The logs are written for these tests."""

import pytest

from tests.explain.logs import traceback

RESOLVER = "ERROR: pip's dependency resolver does not currently take into account all the packages.\n"
UNKNOWN_TYPE = (
    "ValueError: The checkpoint you are trying to load has model type `{}` but Transformers does not "
    "recognize"
)


@pytest.mark.parametrize(
    ("error", "pair", "cause", "fix"),
    [
        (UNKNOWN_TYPE.format("glm4_moe"), ("0.9.1", "0.9.1"), "arrives in 0.10.0", "vllm-ascend==0.10"),
        (UNKNOWN_TYPE.format("qwen3_vl"), ("0.11.0", "0.11.0"), "only transformers 4.57", "'transformers"),
        (UNKNOWN_TYPE.format("qwen3_next"), (None, None), "from 0.10.2 on", "vllm-ascend=="),
        (UNKNOWN_TYPE.format("nobodys"), ("0.18.0", "0.18.0"), "--trust-remote-code", ""),
        (
            "ValueError: Model architectures ['Qwen3NextForCausalLM'] are not supported for now.",
            ("0.10.0rc1", "0.10.0"),
            "arrives in 0.10.2",
            "vllm-ascend==0.10.2rc1",
        ),
        (
            "vllm: error: unrecognized arguments: --task embed",
            ("0.18.0", "0.18.0"),
            "last release with it",
            "--runner",
        ),
        (
            "KeyError: 'invalid tool call parser: glm47 (chose from",
            ("0.11.0", "0.11.0"),
            "arrives in",
            "vllm==",
        ),
        (
            "RuntimeError: operator torchvision::nms does not exist",
            ("0.13.0", "0.13.0"),
            "another torch",
            "==0.23.0",
        ),
        (
            "AttributeError: module 'torch_npu' has no attribute 'npu_x'",
            ("0.23.0", "0.23.0"),
            "torch-npu",
            "post4",
        ),
        (
            "ImportError: libtorch_npu.so: undefined symbol: _ZN3c10",
            ("0.18.0", "0.18.0"),
            "another torch",
            "==2.9.0",
        ),
        (
            "ImportError: libtorch_npu.so: undefined symbol: aclrtX",
            ("0.18.0", "0.18.0"),
            "CANN 8.5.1",
            "set_env",
        ),
        (
            "RuntimeError: aclnnFoo or aclnnFooGetWorkspaceSize not in libopapi.so",
            ("0.18.0", "0.18.0"),
            "custom",
            "-y",
        ),
        ("ValueError: numpy.dtype size changed", (None, None), "numpy", "numpy<2"),
        (
            "ValueError: 'aimv2' is already used by a Transformers config",
            (None, None),
            "<4.54",
            "transformers<4.54",
        ),
        (
            "AttributeError: module 'triton' has no attribute 'language'",
            ("0.23.0", "0.23.0"),
            "Triton",
            "==3.2.2",
        ),
        (
            "AssertionError: Current device type: AscendDeviceType.A3 does not match the installed version's "
            "device type: AscendDeviceType.A2",
            ("0.18.0", "0.18.0"),
            "this A3",
            "SOC_VERSION=ascend910_9391",
        ),
        ("RuntimeError: Can not support soc_version: 103.", (None, None), "first-generation", ""),
        ("RuntimeError: Could not determine chip type automatically", (None, None), "SOC_VERSION", "export"),
        (
            "  No CMAKE_C_COMPILER could be found.\nERROR: Failed building wheel for vllm",
            (None, None),
            "compiler",
            "g++",
        ),
        ("ERROR: Failed building editable for vllm_ascend", (None, None), "further up", "set_env"),
        ("csrc/k.cpp:2:1: fatal error: 'x.h' file not found", (None, "0.9.2"), "CANN 8.1.RC1", "CANN"),
        ("No module named 'triton'", ("0.11.0", "0.11.0"), "Triton is missing", "install triton-ascend"),
        ("No module named 'vllm_ascend.distributed'", ("0.7.3", "0.7.3"), "too old", "vllm-ascend==0.10"),
        (
            "Model architecture BaiChuanForCausalLM was supported in vLLM until",
            ("0.25.1rc1", "0.25.1"),
            "with it is 0.24.0",
            "vllm==0.24.0",
        ),
        (
            "vllm serve: error: argument --quantization/-q: invalid choice: 'x'",
            ("0.9.1", "0.9.1"),
            "no value x",
            "vllm==",
        ),
        ("TypeError: dataclass() got an unexpected keyword argument 'slots'", (None, None), "3.10", "venv"),
        ("ModuleNotFoundError: No module named 'pkg_resources'", (None, None), "setuptools", "setuptools<81"),
        ("ERROR: No matching distribution found for torch==2.9.0+cpu", (None, None), "+cpu", "pytorch.org"),
        (
            "ERROR: No matching distribution found for triton-ascend==3.2.2",
            (None, None),
            "Huawei",
            "huaweicloud",
        ),
        (
            "ERROR: No matching distribution found for vllm-ascend==0.17.0",
            (None, None),
            "0.17.0rc1",
            "==0.17.0rc1",
        ),
        (
            "  \u00d7 No solution found when resolving dependencies:\n"
            "  ╰─▶ Because there is no version of triton-ascend==3.2.1 and vllm-ascend==0.21.0rc1 "
            "depends on it",
            (None, None),
            "Huawei",
            "UV_INDEX_STRATEGY",
        ),
        (
            f"{RESOLVER}vllm 0.23.0 requires torch==2.11.0, but you have torch 2.10.0",
            (None, None),
            "harmless",
            "",
        ),
        (
            f"{RESOLVER}torch-npu 2.9.0 requires torch==2.9.0+cpu, but you have torch 2.10.0",
            ("0.18.0", "0.18.0"),
            "replaced torch-npu's torch",
            "torch==2.9.0",
        ),
    ],
)
def test_the_cause_and_the_fix(explain, error, pair, cause, fix):
    answer = explain(error, *pair)
    assert cause in answer["cause"]
    assert fix in answer["fixes"][0]["fix"] if fix else not answer["fixes"]


@pytest.mark.parametrize(
    "log",
    [
        traceback("KeyError: 3", "vllm.v1.core"),
        traceback("TypeError: 'function' object is not subscriptable", "my_script"),
        traceback("AttributeError: module 'torch' has no attribute 'tensr'", "my_script"),
        "ERROR: No matching distribution found for no-such-thing",
        f"{RESOLVER}datasets 3.0 requires fsspec<2025, but you have fsspec 2026.1",
    ],
)
def test_it_says_that_it_does_not_know(explain, log):
    answer = explain(log, "0.18.0", "0.18.0")
    assert "does not know" in answer["cause"] and not answer["fixes"]
