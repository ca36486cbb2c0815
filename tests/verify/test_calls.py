"""The comparison of two traces, on traces written here. tests/real/test_device_calls.py has real ones."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ascend_compat import ShimError
from ascend_compat.declare.difference import Call, Difference
from ascend_compat.resolve.matrix import load_matrix
from ascend_compat.verify.calls import declared
from ascend_compat.verify.calls.compare import compare

STACKS = [
    ["vllm_ascend.ops.linear:gemm:54", "vllm.model:forward:10", "vllm.runner:step:5"],
    ["vllm.runner:__init__:7"],
    ["ascend_compat.shims.v1.pad:pad:3", "vllm.runner:step:6"],
]


def tensor(values=(1, 2), **more):
    return {"dtype": "int32", "shape": [len(values)], "values": list(values), **more}


def floats(*summary, dtype="float32"):
    return {"dtype": dtype, "shape": [4], "summary": list(summary)}


def call(operator="aten.add", stack=0, stream=None, graph=None, **arguments):
    return {"operator": operator, "arguments": arguments, "stream": stream, "graph": graph, "stack": stack}


def trace(*threads):
    return {"decode": [{"threads": list(threads), "stacks": STACKS}]}


def headlines(native, ours, **differences):
    return [
        each.partition("\n")[0].partition(": ")[2]
        for each in compare(trace(native), trace(ours), differences).differences
    ]


CALLS = st.lists(
    st.builds(
        call,
        st.sampled_from(["aten.add", "aten.zeros", "npu.attention"]),
        st.integers(0, 2),
        st.sampled_from([None, "stream 1"]),
        x=st.builds(tensor, st.lists(st.integers(0, 2), max_size=2)),
    ),
    max_size=12,
)
ALLOCATION = Difference(since="2", added=[Call("vllm.runner:__init__", ["aten.ones"])])


@given(CALLS, CALLS)
def test_traces_pass_only_if_they_have_the_same_calls(native, ours):
    def without_places(calls):
        return [{**each, "stack": None} for each in calls]

    assert (not headlines(native, ours)) == (without_places(native) == without_places(ours))


@given(CALLS, st.lists(st.integers(0, 12), min_size=1, max_size=3), st.integers(0, 2))
def test_a_declaration_covers_its_calls_wherever_they_fall_and_no_others(native, places, stack):
    ours = copy.copy(native)
    for place in places:
        ours.insert(place, call("aten.ones", stack))
    found = compare(trace(native), trace(ours), {"buffer": ALLOCATION})
    assert found.compared == len(ours)
    assert (found.declared, bool(found.differences)) == ((("buffer",), False) if stack == 1 else ((), True))


@given(CALLS, CALLS)
def test_a_declaration_hides_no_other_difference(native, ours):
    with_declared = [call("aten.ones", 1), *ours, call("aten.ones", 1)]
    assert bool(headlines(native, with_declared, buffer=ALLOCATION)) == bool(headlines(native, ours))


@pytest.mark.parametrize(
    ("ours", "headline"),
    [
        (call(x=tensor((1, 3)), eps=1), "aten.add differs in x.values"),
        (call(x=tensor(dtype="int64"), eps=1), "aten.add differs in x"),
        (call(x=tensor(strides=[2]), eps=1), "aten.add differs in x"),
        (call(x=tensor(on_host=True), eps=1), "aten.add differs in x"),
        (call(x=tensor()), "aten.add differs in eps"),
        (call(x=tensor(), eps=1, stream="stream 1"), "aten.add differs in stream"),
        (call(x=tensor(), eps=1, graph="replayed"), "aten.add differs in graph"),
    ],
)
def test_the_report_names_what_differs(ours, headline):
    assert headlines([call(x=tensor(), eps=1)], [ours]) == [headline]


@pytest.mark.parametrize(
    ("dtype", "ours", "same"),
    [
        ("float32", (10, 3.00005, -4), True),
        ("float32", (10, 3.0002, -4), False),
        ("float32", (10, -4, 3), False),
        ("bfloat16", (10, 3.005, -4), True),
        ("bfloat16", (10, 3.02, -4), False),
    ],
)
def test_floats_must_be_close(dtype, ours, same):
    native, other = call(x=[floats(10, 3, -4, dtype=dtype)]), call(x=[floats(*ours, dtype=dtype)])
    assert (not headlines([native], [other])) == same


def test_the_report_shows_both_calls_and_the_lines_that_made_them():
    found = compare(trace([call(), call(x=tensor())]), trace([call(), call(stack=2, x=tensor((1, 3)))]), {})
    assert found.differences[0].splitlines() == [
        "device call 2 of decode, on rank 0: aten.add differs in x.values",
        "  native pair: aten.add(x=<int32[2], values [1, 2]>)",
        "    plugin: vllm_ascend.ops.linear:gemm, line 54",
        "    vLLM: vllm.model:forward, line 10",
        "  this pair: aten.add(x=<int32[2], values [1, 3]>)",
        "    shim: ascend_compat.shims.v1.pad:pad, line 3",
        "    vLLM: vllm.runner:step, line 6",
    ]


def test_a_missing_call_does_not_hide_a_later_difference():
    native = [call("stream.wait_stream"), call(eps=1), call("aten.zeros", size=1)]
    ours = [call(eps=1), call("aten.zeros", size=2)]
    assert headlines(native, ours) == ["stream.wait_stream is missing", "aten.zeros differs in size"]


def test_a_change_is_allowed_only_in_the_declared_arguments():
    change = Difference(since="2", changed=[Call("vllm.model:forward", ["aten.add"], ["x.values"])])
    native = [call(x=tensor(), eps=1)]
    assert not headlines(native, [call(x=tensor((0, 0)), eps=1)], change=change)
    assert headlines(native, [call(x=tensor((0, 0, 0)), eps=1)], change=change)
    assert headlines(native, [call(x=tensor((0, 0)), eps=2)], change=change)


def test_a_removed_call_is_not_mistaken_for_an_equal_one_from_elsewhere():
    removal = Difference(since="2", removed=[Call("vllm.runner:__init__", ["aten.zeros"])])
    native = [call("aten.zeros", 1), call("aten.zeros", 0)]
    assert not headlines(native, [call("aten.zeros", 0)], removal=removal)


def test_a_declared_call_of_a_graph_is_declared_in_its_replays():
    captured, replayed = (
        call("aten.ones", 1, graph="captured", size=4, device="npu"),
        call("aten.ones", graph="replayed", size=4, device="cpu"),
    )
    assert not headlines([], [captured, replayed], buffer=ALLOCATION)
    assert headlines([], [replayed], buffer=ALLOCATION)
    assert headlines([], [captured, call("aten.ones", graph="replayed", size=8)], buffer=ALLOCATION)


def test_the_calls_of_another_thread_count():
    (found,) = compare(trace([call()]), trace([call()], [call("event.synchronize")]), {}).differences
    assert "thread 1: event.synchronize is added" in found


@pytest.mark.parametrize(
    ("native", "ours", "added", "removed"),
    [
        ("1", "2", 1, 0),
        ("1", "3", 1, 0),
        ("1", None, 1, 0),
        ("2", "1", 0, 1),
        ("2", "3", 0, 0),
        ("2", None, 0, 0),
    ],
)
def test_a_declaration_applies_across_its_release(monkeypatch, native, ours, added, removed):
    monkeypatch.setattr(declared, "all_declared", lambda: {"buffer": ALLOCATION})
    found = declared.declared_between(native, ours).values()
    assert (sum(len(each.added) for each in found), sum(len(each.removed) for each in found)) == (
        added,
        removed,
    )


@pytest.mark.parametrize(("native", "ours"), [("1", "2"), ("2", "1"), ("2", None)])
def test_memory_that_was_never_written_may_differ_on_every_pair(monkeypatch, native, ours):
    unwritten = Difference(since=None, changed=[Call("vllm.runner:step", ["aten.to"], ["self.values"])])
    monkeypatch.setattr(declared, "all_declared", lambda: {"padding": unwritten})
    assert declared.declared_between(native, ours) == {"padding": unwritten}


@pytest.mark.parametrize(("chip", "applies"), [("310P", True), ("A2", False), (None, False)])
def test_a_declaration_for_one_chip_applies_to_no_other(monkeypatch, chip, applies):
    narrow = Difference(since="2", chip="310P", added=ALLOCATION.added)
    monkeypatch.setattr(declared, "all_declared", lambda: {"buffer": narrow})
    assert bool(declared.declared_between("1", "2", chip)) is applies
    assert bool(declared.declared_between("1", None, chip)) is applies


@pytest.mark.parametrize(
    ("make", "field"),
    [
        (lambda: Call("vllm.runner", ["aten.zeros"]), "made_in"),
        (lambda: Call("vllm.runner:step", []), "operators"),
        (lambda: Call("vllm.runner:step", "aten.zeros"), "operators"),
        (lambda: Call("vllm.runner:step", ["aten.*"]), "operators"),
        (lambda: Difference(since="2"), "added"),
        (lambda: Difference(since="2", changed=ALLOCATION.added), "changed"),
        (lambda: Difference(since="2", chip="310", added=ALLOCATION.added), "chip"),
        (lambda: Difference(since=None, added=ALLOCATION.added), "since"),
        (lambda: Difference(since=None, changed=[Call("vllm.runner:step", ["aten.to"], ["self"])]), "since"),
    ],
)
def test_a_declaration_must_name_its_calls(make, field):
    with pytest.raises(ShimError, match=f"{field}: expected"):
        make()


def test_our_declarations_name_known_releases():
    assert {each.since for each in declared.all_declared().values()} <= {None, *load_matrix().vllm}
