"""Logs written for the tests, in the shapes that vLLM, torch and Ray give them."""

SITE = "/usr/local/lib/python3.11/site-packages"
ROOT = "ModuleNotFoundError: No module named 'vllm.attention'"


def traceback(error, *frames):
    """Each frame is a module, or a module and its line of source."""
    lines = ["Traceback (most recent call last):"]
    for frame in frames:
        module, code = (frame, "run()") if isinstance(frame, str) else frame
        lines += [f'  File "{SITE}/{module.replace(".", "/")}.py", line 7, in f', f"    {code}", "    ^^^^^"]
    return "\n".join([*lines, error, ""])


def prefixed(prefix, text):
    return [prefix + line for line in text.splitlines()]


ATTENTION = traceback(
    ROOT,
    "vllm.v1.worker.worker_base",
    ("vllm_ascend.ops.mla", "from vllm.attention.layer import MLAAttention"),
)


def server_log():
    """Two ranks fail at once, between harmless errors and the errors that follow from theirs."""
    ranks = [
        prefixed(f"(Worker_TP{rank} pid={rank + 8}) ERROR 02-13 03:47:23 [executor.py:751] ", ATTENTION)
        for rank in range(2)
    ]
    harmless = traceback("ModuleNotFoundError: No module named 'vllm.utils.torch_utils'", "vllm.platforms")
    follow_on = "RuntimeError: Engine core initialization failed. See root cause above."
    return "\n".join(
        [
            "启动服务时报错，日志如下：",  # noqa: RUF001
            *prefixed("WARNING 02-13 03:47:01 [interface.py:5] ", harmless),
            "INFO 02-13 03:47:02 [core.py:97] Initializing a V1 LLM engine (v0.16.0) with config: 模型",
            *(line for pair in zip(*ranks, strict=True) for line in pair),
            *prefixed(
                "(EngineCore_DP0 pid=7) ", traceback("Exception: WorkerProc initialization failed", "vllm.v1")
            ),
            *prefixed("[rank0]: ", traceback(follow_on, "vllm.v1.engine.utils")),
            "请问应该用哪个版本",
        ]
    )
