"""The results of a pair: today's schema, and schema 1 as it was released."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ascend_compat import CompatError, Model, Option, Route, Together
from ascend_compat.declare.subjects import Uses
from ascend_compat.resolve.results import Break, Deployed, Record, Results, as_json, read_results

RELEASED = Path(__file__).parent / "released" / "results.json"
WORDS = st.from_regex(r"[a-z][a-z_]{0,5}", fullmatch=True)
SIMPLE = st.one_of(
    st.builds(Uses, WORDS),
    st.builds(Model, WORDS, st.none() | WORDS),
    st.builds(Option, WORDS, st.integers() | st.text()),
    st.builds(Route, WORDS),
)
SUBJECTS = st.none() | SIMPLE | st.builds(Together, SIMPLE, SIMPLE)
BREAKS = st.lists(st.builds(Break, SUBJECTS, st.text(), st.text(), st.tuples(WORDS)), max_size=3).map(tuple)
RECORDS = st.dictionaries(
    st.text(),
    st.builds(
        Record,
        st.just("differs"),
        st.text(),
        st.text(),
        st.tuples(WORDS),
        st.booleans(),
        calls=st.none() | st.integers(1),
        declared=st.tuples(WORDS),
        code=st.text(),
        outdated_by=st.tuples(WORDS),
        features=st.tuples(WORDS),
        by_user=st.just(False),
    ),
    max_size=2,
)


def reread(folder, text):
    (folder / "results.json").write_text(text)
    return read_results(folder / "results.json")


def test_schema_1_opens_whole(tmp_path):
    old, results = json.loads(RELEASED.read_text()), read_results(RELEASED)
    assert (results.shims, results.models, list(results.unmet)) == (old["shims"], old["models"], old["unmet"])
    assert {each.site or each.subject.name: each.message for each in results.open} == old["open"]
    for section in ("features", "gained"):
        for name, row in old[section].items():
            record = getattr(results, section)[name]
            assert (record.result, " ".join(record.shims)) == (row["result"], row.get("shims", ""))
            assert "text only: " * record.text_only + record.note == row["note"]
    assert {record.needs for record in results.gained.values()} == {"", "cuda", "transformers"}
    assert reread(tmp_path, as_json(results)) == results


@given(features=RECORDS, found=st.none() | BREAKS, ignored=BREAKS)
def test_what_is_written_is_read_back(tmp_path_factory, features, found, ignored):
    results = Results(
        features, open=found, ignored=ignored, chips={"A3": features}, supported={"float16": features}
    )
    results = results._replace(runs=features, deployments={"a": Deployed("a model", "A3", ("x", "y"))})
    assert reread(tmp_path_factory.getbasetemp(), as_json(results)) == results


@pytest.mark.parametrize("schema", [1, 2, 3])
@pytest.mark.parametrize(
    "damage",
    [
        {"open": [1]},
        {"open": {"lora": 1}},
        {"open": [{"message": "", "subject": [["Nothing"]]}]},
        {"unmet": [1]},
        {"chips": {"A9": {}}},
        {"supported": {"float16": []}},
        {"features": {"dense": {"result": "same", "code": ["engine"]}}},
        {"features": {"dense": {"result": "same", "calls": "many"}}},
        {"models": {"A": None}},
        {"shims": {"a": 1}},
        {"features": {"dense": {"result": "same", "note": 1}}},
    ],
)
def test_a_damaged_file_is_named(tmp_path, schema, damage):
    with pytest.raises(CompatError, match=r"results\.json cannot be read"):
        reread(tmp_path, json.dumps(json.loads(as_json(Results())) | {"schema": schema} | damage))
