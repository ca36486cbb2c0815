from hypothesis import given
from hypothesis import strategies as st

from ascend_compat.command.spans import spans, within
from ascend_compat.doctor.record import load_record
from ascend_compat.resolve.matrix import load_matrix

RELEASES = [f"0.{minor}.0" for minor in range(8)]


def test_it_has_every_release_of_the_matrix():
    record, matrix = load_record(), load_matrix()
    assert record.vllm.keys() >= matrix.vllm.keys(), "run `python tools/refresh_matrix.py`"
    assert record.plugins.keys() >= matrix.plugins.keys(), "run `python tools/refresh_matrix.py`"
    assert all(row.vllm and row.python and row.cann for row in record.plugins.values())
    assert {row.vllm for row in record.plugins.values()} <= record.vllm.keys()


@given(st.sets(st.sampled_from(RELEASES)))
def test_spans_give_back_their_releases(chosen):
    assert within(spans(chosen, RELEASES), RELEASES) == sorted(chosen)
