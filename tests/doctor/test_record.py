from hypothesis import given
from hypothesis import strategies as st

from ascend_compat.command.spans import spans, within
from ascend_compat.doctor.record import load_record
from ascend_compat.resolve.matrix import load_matrix

RELEASES = [f"0.{minor}.0" for minor in range(8)]


def test_it_has_every_release_of_the_matrix_and_agrees_with_it():
    record, matrix = load_record(), load_matrix()
    assert record.vllm.keys() >= matrix.vllm.keys(), "run `python tools/build_stacks.py`"
    for name, row in matrix.plugins.items():
        assert record.plugins[name][1:4] == (row.vllm, row.python, row.cann), (
            "run `python tools/build_stacks.py`"
        )
    assert {row.vllm for row in record.plugins.values()} <= record.vllm.keys()


@given(st.sets(st.sampled_from(RELEASES)))
def test_spans_give_back_their_releases(chosen):
    assert within(spans(chosen, RELEASES), RELEASES) == sorted(chosen)
