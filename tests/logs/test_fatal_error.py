import io

import pytest

from ascend_compat.logs.errors import fatal_error


def root_error(log):
    error = fatal_error(io.BytesIO(log.encode()), "the log")
    return error and str(error)


def traceback(error, prefix=""):
    lines = [
        "Traceback (most recent call last):",
        '  File "x.py", line 1, in f',
        "    f()",
        *error.split("\n"),
    ]
    return "".join(f"{prefix}{line}\n" for line in lines)


ENGINE = "\x1b[0;36m(EngineCore_DP0 pid=7)\x1b[0;0m ERROR 01-02 03:04:05 [core.py:936] "
WRAPPER = traceback("RuntimeError: Engine core initialization failed. See root cause above.")


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("INFO 01-02 03:04:05 [a.py:1] Error: only a word\n", None),
        (traceback("AssertionError"), "AssertionError"),
        (traceback("KeyError: 'a'", "[rank0]: "), "KeyError: 'a'"),
        (traceback("TypeError: cause", ENGINE) + WRAPPER, "TypeError: cause"),
        (WRAPPER, "RuntimeError: Engine core initialization failed. See root cause above."),
        (traceback("ImportError: optional") + traceback("ValueError: fatal"), "ValueError: fatal"),
        (
            traceback("ValueError: fatal") + traceback("OSError: x", "WARNING 01-02 03:04:05 [a.py:1] "),
            "ValueError: fatal",
        ),
        (
            traceback(
                "ValidationError: 1 validation error for C\nsize\n  Value error, too big [type=value_error]"
            ),
            "ValidationError: 1 validation error for C size Value error, too big",
        ),
    ],
)
def test_root_error(log, expected):
    assert root_error(log) == expected


def test_another_process_writing_in_between_does_not_end_a_traceback():
    first, *rest = traceback("TypeError: cause", "(Worker_TP0 pid=8) ").splitlines(keepends=True)
    assert root_error("".join([first, "Loading: 50%\n", *rest])) == "TypeError: cause"
