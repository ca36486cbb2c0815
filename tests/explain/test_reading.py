import gzip
import io
import json
import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascend_compat import cli
from ascend_compat.errors import CompatError
from ascend_compat.logs.errors import read_log
from ascend_compat.logs.lines import LINE_LIMIT, Blocks
from ascend_compat.resolve.locate import data_path
from ascend_compat.resolve.matrix import load_matrix
from tests.explain.logs import ATTENTION, ROOT, prefixed, server_log, traceback

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "colours": lambda text: "\n".join(f"\x1b[1;36m{line}\x1b[0;0m" for line in text.split("\n")).encode(),
    "pasted colours": lambda text: "\n".join(f"[1;36m{line}[0;0m" for line in text.split("\n")).encode(),
}
OOM = traceback("torch.OutOfMemoryError: NPU out of memory", "vllm_ascend.worker.worker")


def root(text):
    return read_log(io.BytesIO(text.encode()), "log").errors[0]


def test_the_root_error_of_a_whole_server_log(explain):
    answer = explain(server_log())
    assert (answer["error"], answer["symbol"], answer["vllm"]) == (ROOT, "vllm.attention.layer", "0.16.0")
    assert ROOT in server_log().splitlines()[answer["line"] - 1]
    assert answer["other_errors"] == []


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_log_gives_the_same_answer_however_it_was_saved(explain, form):
    assert explain(SAVED_AS[form](server_log())) == explain(server_log())


@pytest.mark.parametrize("form", [form for form in SAVED_AS if "colours" not in form])
def test_so_does_the_matrix(tmp_path, form):
    text = "# 版本矩阵\n" + data_path("version_matrix.yaml").read_text(encoding="utf-8")
    (tmp_path / "matrix.yaml").write_bytes(SAVED_AS[form](text))
    assert load_matrix(tmp_path / "matrix.yaml") == load_matrix()


@pytest.mark.parametrize("encoding", ["gbk", "utf-16-le", "utf-16-be"])
def test_the_error_is_found_in_a_log_of_another_encoding_with_no_mark(explain, encoding):
    assert explain(server_log().encode(encoding))["error"] == ROOT


def test_an_error_in_gbk_comes_with_the_command_that_converts_it(explain):
    answer = explain(traceback("ValueError: 设备 is busy", "vllm.v1").encode("gbk"))
    assert answer["error"].endswith(" is busy") and "iconv -f GBK" in answer["notes"][0]


def test_a_matrix_in_gbk_is_refused_and_not_garbled(tmp_path):
    (tmp_path / "matrix.yaml").write_bytes("# 版本矩阵\nschema: 2".encode("gbk"))
    with pytest.raises(CompatError, match="iconv -f GBK"):
        load_matrix(tmp_path / "matrix.yaml")


@pytest.mark.parametrize("padding", ["", " "])
def test_an_ascii_log_that_starts_with_a_colour_code_is_not_taken_for_utf_16(explain, padding):
    assert explain(f"\x1b[31mValueError: bad\x1b[0m{padding}\n")["error"] == "ValueError: bad"


@pytest.mark.parametrize("filler", ["1", "a", ">", "\\", "1: "])
def test_a_megabyte_of_long_lines_is_read(explain, filler):
    """Each of these once took minutes, in a pattern that tried again from every character."""
    line = filler * (60_000 // len(filler)) + " Traceback \\n\n"
    assert explain(line * 17 + ATTENTION)["error"] == ROOT


@pytest.mark.parametrize(
    "prefix",
    [
        "[rank0]: ",
        "(RayWorkerWrapper pid=5, ip=10.0.0.2) ERROR 02-13 03:47:23 [worker_base.py:3] ",
        "2026-02-13T03:47:23.123456789Z (EngineCore_DP0 pid=7) ",
        "server-1  | ",
        "Feb 13 03:47:23 node7 vllm[77]: ",
        "> ",
        "        ",
        "  |   | 2026-03-11 16:42:19.491 | [rank1]: ",
    ],
)
def test_any_prefix(prefix):
    error = root("\n".join(prefixed(prefix, ATTENTION)))
    assert (str(error), len(error.files)) == (ROOT, 2)
    assert "from vllm.attention.layer import" in error.code


TIME = "2026-02-13T03:47:23.123456789Z"
WRAPPED = {
    "Compose": "vllm-server-1  | {}".format,
    "kubectl": "[pod/vllm-7d9f/server] {}".format,
    "CRI": f"{TIME} stderr F {{}}".format,
    "docker": lambda line: json.dumps({"log": f"{line}\n", "stream": "stderr", "time": TIME}),
    "journald": "Feb  3 03:47:23 node7 vllm[77]: {}".format,
    "journald, ISO": "2026-02-13T03:47:23+08:00 node7 vllm[77]: {}".format,
    "journald, JSON": lambda line: json.dumps({"MESSAGE": line}),
    "Ray": "\x1b[36m(RayWorkerWrapper pid=5, ip=192.0.2.1)\x1b[0m {} [repeated 3x across cluster]".format,
    "Slurm": " 3: {}".format,
    "torchrun": "[default0]:{}".format,
    "GitHub Actions": f"e2e (a2)\tRun the tests\t{TIME} {{}}".format,
    "nested": f"server-1  | {TIME} (EngineCore_DP0 pid=7) [rank0]: {{}}".format,
}


@pytest.mark.parametrize("wrapper", WRAPPED)
def test_an_error_with_no_message_in_any_wrapper(wrapper):
    lines = traceback("AssertionError", ("vllm.v1.core", "assert a < b")).splitlines()
    error = root("\n".join(map(WRAPPED[wrapper], lines)))
    assert (str(error), error.code, len(error.files)) == ("AssertionError", "assert a < b", 1)


@pytest.mark.parametrize("count", [5, 64, 500])
@pytest.mark.parametrize("between", ["", "INFO 02-13 03:47:02 [api.py:1] 500\n"])
@pytest.mark.parametrize("kind", ["ValueError: bad request r{}x", "Odd{}Error: no", "ValueError: request {}"])
def test_the_fatal_error_after_any_number_that_were_survived(explain, count, between, kind):
    survived = "".join(traceback(kind.format(n), "vllm.entrypoints.chat") + between for n in range(count))
    assert explain(survived + traceback("ValueError: fatal", "vllm.v1"))["error"] == "ValueError: fatal"


def test_a_complaint_that_is_no_exception_is_not_called_no_error(explain):
    answer = explain("INFO up\n[ERROR] RUNTIME(7,python): stream sync failed, retCode=0x91\n")
    assert "retCode" in answer["error"] and "does not know" in answer["cause"]


@pytest.mark.parametrize("quote", [lambda text: repr(text.encode()), lambda text: json.dumps({"log": text})])
def test_a_traceback_inside_one_line(quote):
    assert str(root(quote(ATTENTION))) == ROOT


def test_a_handled_error_is_not_the_root_but_a_cause_is():
    handling = "\nDuring handling of the above exception, another exception occurred:\n\n"
    cause = "\nThe above exception was the direct cause of the following exception:\n\n"
    assert "out of memory" in str(root(ATTENTION + handling + OOM))
    assert str(root(ATTENTION + cause + OOM)) == ROOT
    assert str(root(ATTENTION + handling + traceback("RuntimeError: WorkerProc failed", "vllm.v1"))) == ROOT


def test_an_error_in_a_destructor_is_not_the_root():
    assert "out of memory" in str(root(f"Exception ignored in: <function __del__>\n{ATTENTION}{OOM}"))


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (random.Random(0).randbytes(5000), "is binary"),
        (gzip.compress(server_log().encode(), mtime=0), "is binary"),
    ],
    ids=["nothing", "blank", "random", "gzip"],
)
def test_what_is_no_log(tmp_path, capsys, content, said):
    (tmp_path / "log").write_bytes(content)
    assert cli.main(["explain", str(tmp_path / "log")]) == 2
    assert said in capsys.readouterr().err


def test_a_log_without_errors(explain):
    assert explain("INFO 02-13 03:47:02 [api.py:1] Application startup complete.")["error"] is None


def test_a_long_line_is_skipped_with_a_note(explain):
    answer = explain("x" * (5 * LINE_LIMIT) + "\n" + ATTENTION)
    assert answer["error"] == ROOT
    assert answer["notes"] == [f"Skipped 1 line longer than {LINE_LIMIT} bytes."]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(
        st.sampled_from([0, 1, 9, LINE_LIMIT - 2, LINE_LIMIT, LINE_LIMIT + 1, 3 * LINE_LIMIT]), max_size=6
    )
)
def test_blocks_keep_every_line_within_the_limit(lengths):
    lines = [b"start", *(b"x" * length for length in lengths)]
    blocks = Blocks(io.BytesIO(b"\n".join(lines)), "log")
    assert b"".join(blocks).split(b"\n")[:-1] == [line * (len(line) <= LINE_LIMIT) for line in lines]
    assert blocks.skipped == sum(length > LINE_LIMIT for length in lengths)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.binary(max_size=30), st.integers(0, 3000))
def test_damage_gives_an_answer_or_a_message(junk, at):
    log = server_log().encode()
    try:
        assert read_log(io.BytesIO(log[:at] + junk + log[at:]), "log").errors
    except CompatError as error:
        assert "binary" in str(error)


def test_memory_does_not_grow_with_the_number_of_errors():
    def peak(count):
        log = io.BytesIO("".join(f"(W pid={n}) Odd{n}Error: x{n}\n" for n in range(count)).encode())
        tracemalloc.start()
        read_log(log, "log")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(8_400) < 1.3 * peak(4_200)


def test_an_error_that_the_server_outlived_is_not_the_root():
    early = traceback("ValueError: bad request", "vllm.entrypoints.openai.serving_chat")
    assert "bad request" in str(root(early + OOM))
    assert "out of memory" in str(root(early + "INFO 02-13 03:47:02 [api.py:1] 200 OK\n" * 50 + OOM))
